#include "query/match/canonical_name.h"

#include "base/memory.h"
#include "base/str.h"
#include "symbolize/names/names.h"
#include "symbolize/names/slice.h"

/* Namespaces that only give a library's version. */
static const char *const inline_namespaces[] = {
	"__1::", "__2::", "__ndk1::", "__Cr::", "__cxx11::", "_V2::", "__rustc::",
};

static const char *const rust_std_crates[] = { "core::", "alloc::", "std::", "hashbrown::" };
/* A reference or trait object counts as the type's own crate; a slice or pointer does not. */
static const char *const rust_type_prefixes[] = { "&", "mut ", "dyn " };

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

/* Returns the end of the template arguments that open at `at`. */
static const char *skip_arguments(const char *at)
{
	do
		at = skip_type(at + 1);
	while (*at == ' ');
	return *at ? at + 1 : at;
}

static void copy_path(struct canonical_name *canonical, const char *at)
{
	size_t length = 0;
	while (*at && *at != '@' && length < CANONICAL_NAME_MAX) {
		size_t skipped =
			length && canonical->text[length - 1] != ':' ?
				0 :
				prefix_length(at, inline_namespaces, COUNT_OF(inline_namespaces));
		if (skipped)
			at += skipped;
		else if (*at == '<')
			at = skip_arguments(at);
		else if (*at == ':' && str_starts_with(at, "::<"))
			at += 2;
		else if (*at == '>')
			at++;
		else if (*at == ' ' && str_starts_with(at, " as "))
			at = skip_type(at + strlen(" as "));
		else
			canonical->text[length++] = *at++;
	}
	canonical->text[length] = '\0';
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

static void init_from_rust_impl(struct canonical_name *canonical, const char *name)
{
	size_t depth = strspn(name, "<");
	const char *type = name + depth;
	const char *trait = foreign_trait(type, depth);
	if (trait) {
		copy_path(canonical, trait);
		return;
	}

	for (size_t length;
	     (length = prefix_length(type, rust_type_prefixes, COUNT_OF(rust_type_prefixes)));)
		type += length;
	const char *after_word = type;
	while (is_identifier(*after_word))
		after_word++;
	/* Only std may implement its own traits, or methods, for a primitive type or any T. */
	bool is_primitive = *after_word != ':' && strstr(after_word, ">::");
	copy_path(canonical, is_primitive ? "std::primitive" : type);
}

void canonical_name_init(struct canonical_name *canonical, const char *qualified)
{
	const char *name = name_skip_special_prefix(qualified);
	if (*name == '<')
		init_from_rust_impl(canonical, name);
	else
		copy_path(canonical, name);
}
