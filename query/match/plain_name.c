#include "query/match/plain_name.h"

#include "base/memory.h"
#include "base/str.h"
#include "symbolize/names/names.h"
#include "symbolize/names/slice.h"

/* Scopes that tell a library's version, and not which function this is. */
static const char *const silent_scopes[] = {
	"__1::", "__2::", "__ndk1::", "__Cr::", "__cxx11::", "_V2::", "__rustc::",
};

static const char *const rust_std_crates[] = { "core::", "alloc::", "std::", "hashbrown::" };
/* A crate owns these forms of its types, but not slices, tuples or pointers. */
static const char *const rust_type_marks[] = { "&", "mut ", "dyn " };

/* The length of the first prefix that the text has, or 0. */
static size_t prefix_length(const char *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (*text == *prefixes[i] && str_starts_with(text, prefixes[i]))
			return strlen(prefixes[i]);
	return 0;
}

/* Finds the ">" or " as " that ends the type or trait at `at`, or else the end of the text. */
static const char *skip_type(const char *at)
{
	for (size_t depth = 0; *at; at++) {
		bool closes = *at == '>' && at[-1] != '-';
		if (!depth && (closes || (*at == ' ' && str_starts_with(at, " as "))))
			break;
		depth += *at == '<';
		depth -= closes;
	}
	return at;
}

/* Follows the arguments that open at `at`. */
static const char *skip_arguments(const char *at)
{
	do
		at = skip_type(at + 1);
	while (*at == ' ');
	return *at ? at + 1 : at;
}

static void copy_path(struct plain_name *plain, const char *at)
{
	size_t length = 0;
	while (*at && *at != '@' && length < PLAIN_NAME_MAX) {
		size_t silent = length && plain->text[length - 1] != ':' ?
					0 :
					prefix_length(at, silent_scopes, COUNT_OF(silent_scopes));
		if (silent)
			at += silent;
		else if (*at == '<')
			at = skip_arguments(at);
		else if (*at == ':' && str_starts_with(at, "::<"))
			at += 2;
		else if (*at == '>')
			at++;
		else if (*at == ' ' && str_starts_with(at, " as "))
			at = skip_type(at + strlen(" as "));
		else
			plain->text[length++] = *at++;
	}
	plain->text[length] = '\0';
}

/* In "<<A as B>::f::{closure#0} as C>::g", the innermost trait that is not std's; or NULL. */
static const char *foreign_trait(const char *type, size_t depth)
{
	for (const char *at = skip_type(type); *at && depth; at = skip_type(at)) {
		if (*at == '>') {
			depth--;
			at++;
			continue;
		}
		at += strlen(" as ");
		if (!prefix_length(at, rust_std_crates, COUNT_OF(rust_std_crates)))
			return at;
	}
	return NULL;
}

static void init_from_rust_impl(struct plain_name *plain, const char *name)
{
	size_t depth = strspn(name, "<");
	const char *type = name + depth;
	const char *trait = foreign_trait(type, depth);
	if (trait) {
		copy_path(plain, trait);
		return;
	}

	for (size_t mark; (mark = prefix_length(type, rust_type_marks, COUNT_OF(rust_type_marks)));)
		type += mark;
	const char *after_word = type;
	while (is_identifier(*after_word))
		after_word++;
	/* Only std can give its traits, or methods, to a primitive type or to any T. */
	bool is_primitive = *after_word != ':' && strstr(after_word, ">::");
	copy_path(plain, is_primitive ? "std::primitive" : type);
}

void plain_name_init(struct plain_name *plain, const char *qualified)
{
	const char *name = name_skip_introduction(qualified);
	if (*name == '<')
		init_from_rust_impl(plain, name);
	else
		copy_path(plain, name);
}
