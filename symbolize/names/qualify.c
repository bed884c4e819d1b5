/*
 * Finds the name in a declaration by reading from the right. That way the return type is never
 * parsed: it can hold expressions, in which "<" and ">" are not brackets.
 */
#include "symbolize/names/names.h"

#include "base/str.h"
#include "symbolize/names/simplify.h"
#include "symbolize/names/suffix.h"

/* How deeply a function may be nested in its return type, as in "void (*f(int))(char)". */
enum { DECLARATOR_DEPTH_MAX = 8 };

/* What may stand in front of a function without being its return type. */
static const char *const special_prefixes[] = {
	"[linker]",
	"non-virtual thunk to ",
	"virtual thunk to ",
	"covariant return thunk to ",
	"transaction clone for ",
	"non-transaction clone for ",
	"TLS init function for ",
	"TLS wrapper function for ",
	"thread-local initialization routine for ",
	"thread-local wrapper routine for ",
	"invocation function for block in ",
};

static const char *const plain_types[] = {
	"void", "bool", "char", "short", "int", "long", "unsigned", "float", "double", "auto",
};

/* "JS:*f /a b.js:1:2", "RegExp:a(b)" or "py::f:/a b.py": a runtime's label, then free text. */
static bool is_runtime_label(const char *name)
{
	const char *after = name;
	while (is_letter(*after))
		after++;
	if (after > name && after[0] == ':' && after[1] != ':')
		return true;
	return str_starts_with(name, "py::") && (strstr(name, ":/") || strstr(name, ".py"));
}

/* Takes "(...)" off the end. Other kinds of bracket are ignored. */
static bool take_parentheses(struct slice *masked, struct slice *inside)
{
	if (slice_last(*masked) != ')')
		return false;

	size_t depth = 0;
	for (const char *at = masked->end; at > masked->start;) {
		at--;
		depth += *at == ')';
		if (*at == '(' && --depth == 0) {
			*inside = (struct slice){ at + 1, masked->end - 1 };
			masked->end = at;
			return true;
		}
	}
	return false;
}

/* The last word of the text, or the whole text if its brackets do not match. */
static struct slice last_name(struct slice masked)
{
	struct slice before = masked;
	struct slice inside;
	size_t depth = 0;

	for (char c; (c = slice_last(before));) {
		if (!depth && (c == ' ' || c == '*' || c == '&'))
			return (struct slice){ before.end, masked.end };
		if (c == ')') {
			if (!take_parentheses(&before, &inside))
				break;
			continue;
		}
		depth += c == '>' || c == ']' || c == '}';
		if ((c == '<' || c == '[' || c == '{') && depth-- == 0)
			break;
		before.end--;
	}
	return masked;
}

/* Tells "void ns::f(int)" from a phrase such as "call stub(2)". */
static bool follows_return_type(struct slice masked, struct slice name)
{
	if (slice_has(name, "<") || slice_has(name, "::") || slice_has(name, "."))
		return true;
	for (size_t i = 0; i < COUNT_OF(plain_types); i++) {
		struct slice rest = masked;
		if (slice_take_prefix(&rest, plain_types[i]) &&
		    !slice_take_leading(&rest, is_identifier))
			return true;
	}
	return false;
}

/* Takes off the "[3]" of a returned array, or .NET's "[OptimizedTier1]". */
static void take_square_brackets(struct slice *masked)
{
	for (struct slice rest = *masked; slice_take_suffix(&rest, "]"); *masked = rest) {
		slice_take_trailing(&rest, is_identifier);
		if (!slice_take_suffix(&rest, " [") && !slice_take_suffix(&rest, "["))
			return;
	}
}

/* In "void (*f(int))(char)" the function is inside its return type, after a "*" or "&". */
static bool find_function(struct slice masked, struct slice *name)
{
	for (unsigned depth = 0; depth < DECLARATOR_DEPTH_MAX; depth++) {
		struct slice inside;
		masked_take_qualifiers(&masked);
		take_square_brackets(&masked);
		if (!take_parentheses(&masked, &inside))
			return false;

		if (masked_ends_in_name(masked)) {
			*name = last_name(masked);
			if (depth)
				return memchr(masked.start, '*',
					      (size_t)(name->start - masked.start)) ||
				       memchr(masked.start, '&',
					      (size_t)(name->start - masked.start));
			if (name->start > masked.start && !follows_return_type(masked, *name))
				*name = masked;
			return true;
		}
		take_parentheses(&masked, &inside);
		masked = inside;
	}
	return false;
}

/* A C++20 constraint stands after the parameters. */
static void take_constraint(struct slice *masked)
{
	static const char keyword[] = " requires ";
	struct slice before = *masked;

	before.end = memmem(masked->start, slice_length(*masked), keyword, strlen(keyword));
	if (!before.end)
		return;
	masked_take_qualifiers(&before);
	if (slice_last(before) == ')')
		*masked = before;
}

static bool is_class_path(char c)
{
	return is_identifier(c) || c == '/';
}

/* The JVM writes the return type after the parameters: "f(I)V" or "f()[Ljava/lang/String;". */
static void take_jvm_return_type(struct slice *masked)
{
	struct slice before = *masked;

	if (slice_take_suffix(&before, ";"))
		slice_take_trailing(&before, is_class_path);
	else if (is_upper(slice_last(before)))
		before.end--;
	while (slice_take_suffix(&before, "["))
		continue;
	if (slice_last(before) == ')')
		*masked = before;
}

/* A name without parameters has no return type either, so all of it is kept. */
static void append_function_name(struct buffer *into, struct slice declaration)
{
	struct simplified_name simplified;
	simplified_name_init(&simplified, declaration);

	const struct slice whole = { simplified.masked.data,
				     simplified.masked.data + simplified.masked.size };
	struct slice masked = whole;
	struct slice name;
	take_constraint(&masked);
	take_jvm_return_type(&masked);
	if (!find_function(masked, &name))
		name = whole;
	buffer_append(into, simplified.text.data + (name.start - whole.start), slice_length(name));
	simplified_name_deinit(&simplified);
}

static void take_special_prefix(struct slice *name)
{
	for (size_t i = 0; i < COUNT_OF(special_prefixes); i++)
		if (*name->start == *special_prefixes[i])
			slice_take_prefix(name, special_prefixes[i]);
}

const char *name_skip_special_prefix(const char *name)
{
	struct slice rest = slice_of(name);
	take_special_prefix(&rest);
	return rest.start;
}

char *name_qualify(const char *full)
{
	if (is_runtime_label(full))
		return mem_strdup(full);

	struct slice name = slice_of(full);
	suffix_take_module(&name);
	bool is_plt = suffix_take_plt(&name);
	suffix_take_version(&name);
	suffix_take_clones(&name);
	suffix_take_unit_hash(&name);
	suffix_take_rust_hash(&name);
	take_special_prefix(&name);

	struct buffer qualified = { 0 };
	buffer_append(&qualified, full, (size_t)(name.start - full));
	if (strpbrk(name.start, "(["))
		append_function_name(&qualified, name);
	else
		buffer_append(&qualified, name.start, slice_length(name));
	if (is_plt)
		buffer_puts(&qualified, "@plt");
	return buffer_release(&qualified);
}
