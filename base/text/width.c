#include "base/text/width.h"

#include <uniwidth.h>

#include "base/text/utf8.h"

/* The width of the character at *text, which it steps over. */
static size_t take_character(const char **text)
{
	if (!(**text & 0x80)) {
		++*text;
		return 1;
	}
	struct utf8_char next = utf8_decode(*text);
	*text += next.size;

	/* Control characters are shown as U+FFFD, and terminals draw the soft hyphen. */
	int width = uc_width(next.code, "UTF-8");
	return width < 0 || next.code == 0xad ? 1 : (size_t)width;
}

size_t width_of(const char *text)
{
	size_t width = 0;
	while (*text)
		width += take_character(&text);
	return width;
}

size_t width_head(const char *text, size_t columns)
{
	const char *end = text;
	size_t width = 0;
	for (const char *at = text; *at && (width += take_character(&at)) <= columns;)
		end = at;
	return (size_t)(end - text);
}

const char *width_tail(const char *text, size_t columns)
{
	size_t width = width_of(text);
	if (width <= columns)
		return text;
	while (width > columns)
		width -= take_character(&text);
	/* Combining marks leave with their letter. */
	for (const char *at = text; *at && !take_character(&at);)
		text = at;
	return text;
}
