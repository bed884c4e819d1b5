#include "reports/format/name_ranks.h"

#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/names/slice.h"

/* Not the bracket of "operator<", "<T as Trait>", "a < b" or "[libc.so]". */
static bool opens_arguments(struct slice before, size_t depth)
{
	char last = slice_last(before);
	if (depth)
		return true;
	return (is_identifier(last) || last == ':' || last == ']') &&
	       !slice_ends_with(before, "operator");
}

/* Not that of "(anonymous namespace)" or "fmt.(*pp)". */
static bool opens_parameters(struct slice before)
{
	char last = slice_last(before);
	return last && !strchr(" .:/", last);
}

static void rank_brackets(const char *name, size_t length, uint8_t *ranks)
{
	static const uint8_t by_depth[] = { RANK_ESSENTIAL, RANK_ARGUMENTS, RANK_INNER_ARGUMENTS };
	size_t parentheses = 0;
	size_t depth = 0;

	for (size_t i = 0; i < length; i++) {
		struct slice before = { name, name + i };
		char c = name[i];

		if (parentheses)
			parentheses -= c == ')';
		else if (depth && (c == ']' || (c == '>' && slice_last(before) != '-')))
			depth--;
		ranks[i] = parentheses ? RANK_PARAMETERS : by_depth[MIN(depth, 2U)];
		if (c == '(')
			parentheses += parentheses || (!depth && opens_parameters(before));
		else if (!parentheses && (c == '<' || c == '['))
			depth += opens_arguments(before, depth);
	}
}

/* Whether a scope's separator starts here. A file's extension is no scope. */
static bool ends_scope(const char *at, bool in_path)
{
	if (*at == '.')
		return !in_path && is_letter(at[1]) && !str_starts_with(at, ".so");
	return *at == '/' || (at[0] == ':' && at[1] == ':' && at[2] != '<');
}

static void rank_scopes(const char *word, size_t length, uint8_t *ranks)
{
	const unsigned levels = RANK_ESSENTIAL - RANK_OUTERMOST_SCOPE;
	bool in_path = memchr(word, '/', length);
	unsigned scopes = 0;

	/* A separator goes with what follows it. */
	for (size_t i = length; i-- > 0;) {
		bool is_separator = ranks[i] == RANK_ESSENTIAL && ends_scope(word + i, in_path);
		unsigned rank = RANK_ESSENTIAL - MIN(scopes, levels);
		ranks[i] = (uint8_t)MIN(ranks[i], rank);
		scopes += is_separator;
	}
}

static bool is_between_words(const char *at, uint8_t rank)
{
	return *at == ' ' && rank == RANK_ESSENTIAL && !str_starts_with(at, " namespace)");
}

/* Only the names of C++ templates and of Java methods come with a return type. */
static bool may_follow_return_type(const char *word, size_t length, const uint8_t *ranks)
{
	bool is_dotted = false;
	for (size_t i = 2; i < length; i++) {
		if (ranks[i] != RANK_ESSENTIAL)
			continue;
		is_dotted |= word[i] == '.';
		if (word[i] == '(' &&
		    (is_dotted || (word[i - 1] == '>' && ranks[i - 2] < RANK_ESSENTIAL)))
			return true;
	}
	return false;
}

void name_ranks_assign(const char *name, size_t length, uint8_t *ranks)
{
	size_t link = 0; /* where this function of a chain starts */

	rank_brackets(name, length, ranks);
	for (size_t start = 0, end = 0; start < length; start = ++end) {
		while (end < length && !is_between_words(name + end, ranks[end]))
			end++;

		bool is_arrow = end - start == 1 && (name[start] == '>' || name[start] == '<');
		if (is_arrow || str_starts_with(name + start, "→") ||
		    str_starts_with(name + start, "←"))
			link = end + 1;
		if (link < start &&
		    may_follow_return_type(name + start, end - start, ranks + start)) {
			memset(ranks + link, RANK_RETURN_TYPE, start - link);
			link = end + 1;
		}
		rank_scopes(name + start, end - start, ranks + start);
	}
}
