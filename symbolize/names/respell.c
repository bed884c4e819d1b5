#include "symbolize/names/respell.h"

#include <stdlib.h>

#include "base/array.h"
#include "symbolize/names/slice.h"

/* A lambda whose parameters are being copied. libiberty writes its number after them. */
struct open_lambda {
	size_t depth; /* of the parentheses around it */
	unsigned long number;
};

/* Takes 'lambda' as number 1, 'lambda0' as number 2, and so on, with what must follow. */
static bool take_numbered(struct slice *rest, const char *before, const char *after,
			  unsigned long *number)
{
	struct slice text = *rest;
	if (!slice_take_prefix(&text, before))
		return false;

	const char *digits = text.start;
	*number = slice_take_leading(&text, is_digit) ? strtoul(digits, NULL, 10) + 2 : 1;
	if (!slice_take_prefix(&text, after))
		return false;
	*rest = text;
	return true;
}

static bool replace_word(struct slice *rest, struct buffer *into)
{
	static const struct {
		const char *llvm;
		const char *libiberty;
	} words[] = {
		{ "std::nullptr_t", "decltype(nullptr)" },
		{ "operator<<<", "operator<< <" },
		{ "::friend ", "::" },
	};

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (slice_take_prefix(rest, words[i].llvm)) {
			buffer_puts(into, words[i].libiberty);
			return true;
		}
	}
	return false;
}

/* libiberty writes "> >". A shift in an expression has spaces around it already. */
static bool closes_two_templates(const char *name, const char *at)
{
	struct slice before = { name, at };

	return at[0] == '>' && at[1] == '>' && slice_last(before) != ' ' &&
	       !slice_ends_with(before, "operator");
}

void respell_as_libiberty(const char *name, struct buffer *into)
{
	ARRAY(struct open_lambda) lambdas = { 0 };
	size_t depth = 0;
	unsigned long number;

	for (struct slice rest = slice_of(name); slice_length(rest);) {
		if (take_numbered(&rest, "'lambda", "'(", &number)) {
			array_push(&lambdas,
				   (struct open_lambda){ .depth = depth, .number = number });
			buffer_puts(into, "{lambda(");
			depth++;
		} else if (take_numbered(&rest, "'unnamed", "'", &number)) {
			buffer_printf(into, "{unnamed type#%lu}", number);
		} else if (!replace_word(&rest, into)) {
			const char *at = rest.start++;

			buffer_putc(into, *at);
			if (closes_two_templates(name, at))
				buffer_putc(into, ' ');
			depth += *at == '(';
			depth -= *at == ')';
			if (lambdas.count && array_last(&lambdas)->depth == depth)
				buffer_printf(into, "#%lu}", lambdas.items[--lambdas.count].number);
		}
	}
	array_free(&lambdas);
}
