/*
 * Finds the name in a declaration by reading from the right. That way the return type is never
 * parsed: it can hold expressions, in which "<" and ">" are not brackets.
 */
#include "symbolize/names/names.h"

#include "base/str.h"
#include "symbolize/names/outline.h"
#include "symbolize/names/suffix.h"

/* As in a function that returns a pointer to a function that returns a pointer to an array. */
enum { DECLARATOR_DEPTH_MAX = 8 };

/* Words in front of a function that are no return type. */
static const char *const introductions[] = {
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

/* Takes "(...)" off the end, heeding no other kind of bracket. */
static bool take_parentheses(struct slice *shape, struct slice *inside)
{
	if (slice_last(*shape) != ')')
		return false;

	size_t depth = 0;
	for (const char *at = shape->end; at > shape->start;) {
		at--;
		depth += *at == ')';
		if (*at == '(' && --depth == 0) {
			*inside = (struct slice){ at + 1, shape->end - 1 };
			shape->end = at;
			return true;
		}
	}
	return false;
}

/* The name at the end of the shape; all of it if its brackets do not match. */
static struct slice last_name(struct slice shape)
{
	struct slice before = shape;
	struct slice inside;
	size_t depth = 0;

	for (char c; (c = slice_last(before));) {
		if (!depth && (c == ' ' || c == '*' || c == '&'))
			return (struct slice){ before.end, shape.end };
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
	return shape;
}

/* Tells "void ns::f(int)" from a phrase such as "call stub(2)". */
static bool follows_return_type(struct slice shape, struct slice name)
{
	if (slice_has(name, "<") || slice_has(name, "::") || slice_has(name, "."))
		return true;
	for (size_t i = 0; i < COUNT_OF(plain_types); i++) {
		struct slice rest = shape;
		if (slice_take_prefix(&rest, plain_types[i]) &&
		    !slice_take_leading(&rest, is_identifier))
			return true;
	}
	return false;
}

/* The "[3]" of a returned array, or .NET's "[OptimizedTier1]". */
static void take_square_brackets(struct slice *shape)
{
	for (struct slice rest = *shape; slice_take_suffix(&rest, "]"); *shape = rest) {
		slice_take_trailing(&rest, is_identifier);
		if (!slice_take_suffix(&rest, " [") && !slice_take_suffix(&rest, "["))
			return;
	}
}

/* In "void (*f(int))(char)" the function is inside its return type, after a "*" or "&". */
static bool find_function(struct slice shape, struct slice *name)
{
	for (unsigned depth = 0; depth < DECLARATOR_DEPTH_MAX; depth++) {
		struct slice inside;
		outline_take_qualifiers(&shape);
		take_square_brackets(&shape);
		if (!take_parentheses(&shape, &inside))
			return false;

		if (outline_ends_in_name(shape)) {
			*name = last_name(shape);
			if (depth)
				return memchr(shape.start, '*',
					      (size_t)(name->start - shape.start)) ||
				       memchr(shape.start, '&',
					      (size_t)(name->start - shape.start));
			if (name->start > shape.start && !follows_return_type(shape, *name))
				*name = shape;
			return true;
		}
		take_parentheses(&shape, &inside);
		shape = inside;
	}
	return false;
}

/* A C++20 constraint stands after the parameters. */
static void take_constraint(struct slice *shape)
{
	static const char keyword[] = " requires ";
	struct slice before = *shape;

	before.end = memmem(shape->start, slice_length(*shape), keyword, strlen(keyword));
	if (!before.end)
		return;
	outline_take_qualifiers(&before);
	if (slice_last(before) == ')')
		*shape = before;
}

static bool is_class_path(char c)
{
	return is_identifier(c) || c == '/';
}

/* So does the return type in the JVM's own notation: "f(I)V" or "f()[Ljava/lang/String;". */
static void take_jvm_return_type(struct slice *shape)
{
	struct slice before = *shape;

	if (slice_take_suffix(&before, ";"))
		slice_take_trailing(&before, is_class_path);
	else if (is_upper(slice_last(before)))
		before.end--;
	while (slice_take_suffix(&before, "["))
		continue;
	if (slice_last(before) == ')')
		*shape = before;
}

/* Where there are no parameters, there is no return type either, and every word stays. */
static void append_function_name(struct buffer *into, struct slice declaration)
{
	struct outline outline;
	outline_init(&outline, declaration);

	const struct slice whole = { outline.shape.data, outline.shape.data + outline.shape.size };
	struct slice shape = whole;
	struct slice name;
	take_constraint(&shape);
	take_jvm_return_type(&shape);
	if (!find_function(shape, &name))
		name = whole;
	buffer_append(into, outline.text.data + (name.start - whole.start), slice_length(name));
	outline_deinit(&outline);
}

static void take_introduction(struct slice *name)
{
	for (size_t i = 0; i < COUNT_OF(introductions); i++)
		if (*name->start == *introductions[i])
			slice_take_prefix(name, introductions[i]);
}

const char *name_skip_introduction(const char *name)
{
	struct slice rest = slice_of(name);
	take_introduction(&rest);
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
	take_introduction(&name);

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
