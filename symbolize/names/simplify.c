#include "symbolize/names/simplify.h"

#include <stdio.h>

#include "base/array.h"
#include "base/hash.h"

/*
 * The qualifiers of a member function. Where one is a prefix of another, the longer is first.
 */
static const char *const qualifiers[] = {
	" const", " volatile", " restrict", " &&", " &", " noexcept", " transaction_safe",
};

/* Longer first here too. Any other operator is one character, perhaps followed by "=". */
static const char *const long_operators[] = {
	"()", "[]", "<=>", "<<=", ">>=", "->*",	  "<<",	  ">>",
	"->", "++", "--",  "&&",  "||",	 "\"\" ", "\"\"",
};
static const char *const word_operators[] = {
	" new[]", " new", " delete[]", " delete []", " delete", " co_await",
};

struct simplifier {
	struct slice rest;
	struct simplified_name *simplified;
	ARRAY(size_t) open_parentheses; /* their offsets in the simplified name */
};

static bool take_any(struct slice *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (slice_take_prefix(text, prefixes[i]))
			return true;
	return false;
}

/* The first character, or NUL when the text is empty. */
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

static struct slice masked_up_to(const struct simplified_name *simplified, size_t size)
{
	return (struct slice){ simplified->masked.data, simplified->masked.data + size };
}

static void append(struct simplified_name *simplified, const char *text, size_t size)
{
	buffer_append(&simplified->text, text, size);
	buffer_append(&simplified->masked, text, size);
}

static void copy_until(struct simplifier *simplifier, const char *end)
{
	append(simplifier->simplified, simplifier->rest.start,
	       (size_t)(end - simplifier->rest.start));
	simplifier->rest.start = end;
}

static void copy_masked(struct simplifier *simplifier, const char *end)
{
	struct buffer *masked = &simplifier->simplified->masked;
	size_t from = masked->size;

	copy_until(simplifier, end);
	memset(masked->data + from, 'o', masked->size - from);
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
static void copy_conversion_type(struct simplifier *simplifier)
{
	size_t depth = 0;
	for (char c; (c = peek(simplifier->rest));) {
		bool at_parameters =
			comes_next(simplifier->rest, "()") && !comes_next(simplifier->rest, "()(");
		if (!depth && (at_parameters || is_one_of(c, ")>,")))
			return;
		depth += c == '(' || c == '<';
		depth -= c == ')' || c == '>';
		copy_masked(simplifier, simplifier->rest.start + 1);
	}
}

static void copy_operator(struct simplifier *simplifier)
{
	struct slice after = simplifier->rest;
	if (take_any(&after, word_operators, COUNT_OF(word_operators)) &&
	    !is_identifier(peek(after)))
		copy_masked(simplifier, after.start);
	else if (peek(simplifier->rest) == ' ')
		copy_conversion_type(simplifier);
	else
		copy_masked(simplifier, operator_symbol_end(simplifier->rest));
}

bool masked_ends_in_name(struct slice masked)
{
	char last = slice_last(masked);
	return (is_identifier(last) || is_one_of(last, ">]'")) &&
	       !slice_ends_with(masked, "decltype");
}

void masked_take_qualifiers(struct slice *masked)
{
	for (size_t i = 0; i < COUNT_OF(qualifiers);)
		i = slice_take_suffix(masked, qualifiers[i]) ? 0 : i + 1;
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

static void truncate_to(struct simplified_name *simplified, size_t size)
{
	simplified->text.size = simplified->masked.size = size;
}

/*
 * Lambdas are numbered separately for each parameter list, so a function can have several "#1".
 * Four digits of the list's hash keep them apart, and hold no word that a pattern could match.
 */
static void replace_with_hash(struct simplified_name *simplified, size_t opening)
{
	size_t size = simplified->text.size - opening - 1;
	unsigned digits = hash_bytes(simplified->text.data + opening + 1, size) % 10000;
	char tag[sizeof(".0000")];

	truncate_to(simplified, opening);
	if (size)
		append(simplified, tag, (size_t)snprintf(tag, sizeof(tag), ".%04u", digits));
}

static void close_parenthesis(struct simplifier *simplifier)
{
	struct simplified_name *simplified = simplifier->simplified;
	size_t opening = simplifier->open_parentheses.items[--simplifier->open_parentheses.count];
	struct slice before = masked_up_to(simplified, opening);
	struct slice after = { simplifier->rest.start + 1, simplifier->rest.end };

	if (is_lambda(before, after)) {
		replace_with_hash(simplified, opening);
		simplifier->rest = after;
		return;
	}
	while (peek(after) == ' ' && take_any(&after, qualifiers, COUNT_OF(qualifiers)))
		continue;
	if (comes_next(after, "::") && masked_ends_in_name(before)) {
		truncate_to(simplified, opening);
		simplifier->rest = after;
		return;
	}
	copy_until(simplifier, simplifier->rest.start + 1);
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

/* Copies up to the next parenthesis, square bracket or operator, and handles that. */
static void simplify_next(struct simplifier *simplifier, struct slice name)
{
	const char *at = simplifier->rest.start;
	while (at < name.end && *at != '(' && *at != ')' && *at != '[' &&
	       !is_operator_word(name, at))
		at++;
	copy_until(simplifier, at);

	char next = peek(simplifier->rest);
	if (next == 'o') {
		copy_until(simplifier, at + strlen("operator"));
		copy_operator(simplifier);
	} else if (next == ')' && simplifier->open_parentheses.count) {
		close_parenthesis(simplifier);
	} else if (next && !skip_abi_tag(&simplifier->rest)) {
		if (next == '(')
			array_push(&simplifier->open_parentheses,
				   simplifier->simplified->text.size);
		copy_until(simplifier, at + 1);
	}
}

void simplified_name_init(struct simplified_name *simplified, struct slice name)
{
	struct simplifier simplifier = { .rest = name, .simplified = simplified };

	*simplified = (struct simplified_name){ 0 };
	buffer_reserve(&simplified->text, slice_length(name));
	buffer_reserve(&simplified->masked, slice_length(name));
	while (slice_length(simplifier.rest))
		simplify_next(&simplifier, name);
	array_free(&simplifier.open_parentheses);
}

void simplified_name_deinit(struct simplified_name *simplified)
{
	buffer_deinit(&simplified->text);
	buffer_deinit(&simplified->masked);
}
