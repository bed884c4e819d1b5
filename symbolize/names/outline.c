#include "symbolize/names/outline.h"

#include <stdio.h>

#include "base/array.h"
#include "base/hash.h"

/* Of a member function. Where one begins another, the longer is first. */
static const char *const qualifiers[] = {
	" const", " volatile", " restrict", " &&", " &", " noexcept", " transaction_safe",
};

/* In the same order. The rest are single characters, or those with "=" after them. */
static const char *const long_operators[] = {
	"()", "[]", "<=>", "<<=", ">>=", "->*",	  "<<",	  ">>",
	"->", "++", "--",  "&&",  "||",	 "\"\" ", "\"\"",
};
static const char *const word_operators[] = {
	" new[]", " new", " delete[]", " delete []", " delete", " co_await",
};

struct scanner {
	struct slice rest;
	struct outline *outline;
	ARRAY(size_t) open_parentheses; /* their places in the outline */
};

static bool take_any(struct slice *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (slice_take_prefix(text, prefixes[i]))
			return true;
	return false;
}

/* NUL at the end. */
static char peek(struct slice text)
{
	return (char)(slice_length(text) ? *text.start : '\0');
}

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

static bool comes_next(struct slice text, const char *prefix)
{
	return slice_take_prefix(&text, prefix);
}

static struct slice shape_up_to(const struct outline *outline, size_t size)
{
	return (struct slice){ outline->shape.data, outline->shape.data + size };
}

static void append(struct outline *outline, const char *text, size_t size)
{
	buffer_append(&outline->text, text, size);
	buffer_append(&outline->shape, text, size);
}

static void copy_until(struct scanner *scanner, const char *end)
{
	append(scanner->outline, scanner->rest.start, (size_t)(end - scanner->rest.start));
	scanner->rest.start = end;
}

static void copy_as_letters(struct scanner *scanner, const char *end)
{
	struct buffer *shape = &scanner->outline->shape;
	size_t from = shape->size;

	copy_until(scanner, end);
	memset(shape->data + from, 'o', shape->size - from);
}

/* Where the symbol that follows the word "operator" ends. */
static const char *operator_symbol_end(struct slice text)
{
	struct slice after = text;
	if (!take_any(&after, long_operators, COUNT_OF(long_operators))) {
		if (!is_one_of(peek(after), "+-*/%^&|~!=<>,"))
			return text.start;
		after.start++;
		slice_take_prefix(&after, "=");
	}
	/* Template arguments follow operator< after a space in libiberty, at once in LLVM. */
	if (comes_next(after, " <"))
		return after.start + 1;
	bool starts_argument = is_identifier(peek(after)) || comes_next(after, "(anonymous");
	return comes_next(text, "<<") && starts_argument ? text.start + 1 : after.start;
}

/* The type runs up to the operator's own parameters, "()", as in "operator void (*)()() const". */
static void copy_conversion_type(struct scanner *scanner)
{
	size_t depth = 0;
	for (char c; (c = peek(scanner->rest));) {
		bool at_parameters =
			comes_next(scanner->rest, "()") && !comes_next(scanner->rest, "()(");
		if (!depth && (at_parameters || is_one_of(c, ")>,")))
			return;
		depth += c == '(' || c == '<';
		depth -= c == ')' || c == '>';
		copy_as_letters(scanner, scanner->rest.start + 1);
	}
}

static void copy_operator(struct scanner *scanner)
{
	struct slice after = scanner->rest;
	if (take_any(&after, word_operators, COUNT_OF(word_operators)) &&
	    !is_identifier(peek(after)))
		copy_as_letters(scanner, after.start);
	else if (peek(scanner->rest) == ' ')
		copy_conversion_type(scanner);
	else
		copy_as_letters(scanner, operator_symbol_end(scanner->rest));
}

bool outline_ends_in_name(struct slice shape)
{
	char last = slice_last(shape);
	return (is_identifier(last) || is_one_of(last, ">]'")) &&
	       !slice_ends_with(shape, "decltype");
}

void outline_take_qualifiers(struct slice *shape)
{
	for (size_t i = 0; i < COUNT_OF(qualifiers);)
		i = slice_take_suffix(shape, qualifiers[i]) ? 0 : i + 1;
}

/* libiberty writes {lambda(int)#2}, LLVM 'lambda0'(int) and GCC's DWARF <lambda(int)>. */
static bool is_lambda(struct slice before, struct slice after)
{
	if (peek(after) == '#' || slice_ends_with(before, "<lambda"))
		return true;
	if (!slice_take_suffix(&before, "'"))
		return false;
	slice_take_trailing(&before, is_digit);
	return slice_ends_with(before, "'lambda");
}

static void truncate_to(struct outline *outline, size_t size)
{
	outline->text.size = outline->shape.size = size;
}

/*
 * Lambdas are numbered separately for each parameter list, so a function can have several "#1".
 * Four digits of the list's hash keep them apart, and hold no word that a pattern could match.
 */
static void replace_with_digits(struct outline *outline, size_t opening)
{
	size_t size = outline->text.size - opening - 1;
	unsigned digits = hash_bytes(outline->text.data + opening + 1, size) % 10000;
	char tag[sizeof(".0000")];

	truncate_to(outline, opening);
	if (size)
		append(outline, tag, (size_t)snprintf(tag, sizeof(tag), ".%04u", digits));
}

static void close_parenthesis(struct scanner *scanner)
{
	struct outline *outline = scanner->outline;
	size_t opening = scanner->open_parentheses.items[--scanner->open_parentheses.count];
	struct slice before = shape_up_to(outline, opening);
	struct slice after = { scanner->rest.start + 1, scanner->rest.end };

	if (is_lambda(before, after)) {
		replace_with_digits(outline, opening);
		scanner->rest = after;
		return;
	}
	while (peek(after) == ' ' && take_any(&after, qualifiers, COUNT_OF(qualifiers)))
		continue;
	if (comes_next(after, "::") && outline_ends_in_name(before)) {
		truncate_to(outline, opening);
		scanner->rest = after;
		return;
	}
	copy_until(scanner, scanner->rest.start + 1);
}

static bool skip_abi_tag(struct slice *text)
{
	struct slice after = *text;
	if (!slice_take_prefix(&after, "[abi:") || !slice_take_leading(&after, is_identifier) ||
	    !slice_take_prefix(&after, "]"))
		return false;
	*text = after;
	return true;
}

static bool is_operator_word(struct slice name, const char *at)
{
	struct slice after = { at, name.end };
	return *at == 'o' && slice_take_prefix(&after, "operator") && !is_identifier(peek(after)) &&
	       (at == name.start || !is_identifier(at[-1]));
}

/* Copies up to the next thing that needs thought, and deals with that. */
static void scan_next(struct scanner *scanner, struct slice name)
{
	const char *at = scanner->rest.start;
	while (at < name.end && *at != '(' && *at != ')' && *at != '[' &&
	       !is_operator_word(name, at))
		at++;
	copy_until(scanner, at);

	char next = peek(scanner->rest);
	if (next == 'o') {
		copy_until(scanner, at + strlen("operator"));
		copy_operator(scanner);
	} else if (next == ')' && scanner->open_parentheses.count) {
		close_parenthesis(scanner);
	} else if (next && !skip_abi_tag(&scanner->rest)) {
		if (next == '(')
			array_push(&scanner->open_parentheses, scanner->outline->text.size);
		copy_until(scanner, at + 1);
	}
}

void outline_init(struct outline *outline, struct slice name)
{
	struct scanner scanner = { .rest = name, .outline = outline };

	*outline = (struct outline){ 0 };
	buffer_reserve(&outline->text, slice_length(name));
	buffer_reserve(&outline->shape, slice_length(name));
	while (slice_length(scanner.rest))
		scan_next(&scanner, name);
	array_free(&scanner.open_parentheses);
}

void outline_deinit(struct outline *outline)
{
	buffer_deinit(&outline->text);
	buffer_deinit(&outline->shape);
}
