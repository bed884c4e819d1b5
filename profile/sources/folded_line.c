#include "profile/sources/folded_line.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/str.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

/* Strips trailing `characters`, and returns the new length. */
static size_t trim_end(char *text, size_t length, const char *characters)
{
	while (length && strchr(characters, text[length - 1]))
		length--;
	text[length] = '\0';
	return length;
}

/* Where the last word starts. */
static size_t last_word(const char *text, size_t length, const char *separators)
{
	while (length && !strchr(separators, text[length - 1]))
		length--;
	return length;
}

static bool is_plain_number(const char *word)
{
	return strpbrk(word, DIGITS) && !word[strspn(word, DIGITS ".")] &&
	       strchr(word, '.') == strrchr(word, '.');
}

static enum folded_form parse_count(const char *word, struct folded_line *line)
{
	char *end;

	if (!strpbrk(word, DIGITS) || word[strspn(word, DIGITS ".eE+-")])
		return FOLDED_NO_COUNT;
	if (!word[strspn(word, DIGITS)]) {
		errno = 0;
		line->whole = strtoull(word, NULL, 10);
		line->millionths = 0;
		return errno ? FOLDED_BAD_COUNT : FOLDED_STACK;
	}

	double value = strtod(word, &end);
	if (*end)
		return FOLDED_NO_COUNT;
	if (value < 0 || value >= 0x1p64)
		return FOLDED_BAD_COUNT;

	uint32_t millionths = (uint32_t)lround((value - floor(value)) * FOLDED_MILLION);
	line->whole = (uint64_t)value + millionths / FOLDED_MILLION;
	line->millionths = millionths % FOLDED_MILLION;
	return FOLDED_STACK;
}

/* Takes off the quotes of a spreadsheet's cell, if it has them. */
static bool unquote(char *text, size_t length)
{
	char *to = text;

	if (length < 2 || text[0] != '"' || text[length - 1] != '"')
		return false;
	for (size_t i = 1; i < length - 1; i++) {
		*to++ = text[i];
		i += text[i] == '"' && text[i + 1] == '"';
	}
	*to = '\0';
	return true;
}

enum folded_form folded_line_parse(char *text, struct folded_line *line)
{
	text += strspn(text, "\t");

	size_t length = trim_end(text, strlen(text), BLANKS);
	if (!length || (text[0] == '#' && !strchr(text, ';')))
		return FOLDED_BLANK;

	/* After a closing quote, a comma or semicolon cannot be part of a name. */
	size_t count_at = last_word(text, length, BLANKS ",;");
	const char *separators =
		count_at > 2 && text[0] == '"' && text[count_at - 2] == '"' ? BLANKS ",;" : BLANKS;

	count_at = last_word(text, length, separators);
	unquote(text + count_at, length - count_at);

	enum folded_form form = count_at ? parse_count(text + count_at, line) : FOLDED_NO_COUNT;
	if (form != FOLDED_STACK)
		return form;

	length = trim_end(text, count_at - 1, BLANKS);
	line->stack = text;
	if (unquote(text, length))
		return FOLDED_STACK;

	size_t word_at = last_word(text, length, BLANKS ";");
	bool follows_blank = word_at && text[word_at - 1] != ';';
	return follows_blank && is_plain_number(text + word_at) ? FOLDED_TWO_COUNTS : FOLDED_STACK;
}
