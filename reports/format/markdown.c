#include "reports/format/markdown.h"

#include <stdbool.h>
#include <string.h>

#include "base/numbers.h"
#include "base/str.h"

static bool is_alphanumeric(char c)
{
	return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static const char *reference_for(char c)
{
	switch (c) {
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '&':
		return "&amp;";
	case '|':
		return "&#124;";
	default:
		return NULL;
	}
}

void markdown_append_prose(struct buffer *into, const char *text)
{
	for (const char *at = text; *at; at++) {
		bool joins_words = *at == '_' && at > text && is_alphanumeric(at[-1]) &&
				   is_alphanumeric(at[1]);
		if (strchr("\\`*_[]~#$", *at) && !joins_words)
			buffer_putc(into, '\\');
		if (reference_for(*at))
			buffer_puts(into, reference_for(*at));
		else
			buffer_putc(into, *at);
	}
}

void markdown_append_paragraph(struct buffer *into, const char *text)
{
	text += strspn(text, " ");
	size_t digits = strspn(text, "0123456789");
	const char *mark = text + digits;
	bool is_numbered = digits && (*mark == '.' || *mark == ')') && (mark[1] == ' ' || !mark[1]);

	buffer_append(into, text, digits);
	if (is_numbered || (!digits && (*mark == '-' || *mark == '+')))
		buffer_putc(into, '\\');
	markdown_append_prose(into, mark);
}

static size_t longest_backtick_run(const char *text)
{
	size_t longest = 0;
	while ((text = strchr(text, '`'))) {
		size_t run = strspn(text, "`");
		longest = MAX(longest, run);
		text += run;
	}
	return longest;
}

static void append_fence(struct buffer *into, size_t length)
{
	memset(buffer_reserve(into, length), '`', length);
	into->size += length;
}

void markdown_append_code(struct buffer *into, const char *text)
{
	/* Renderers disagree on "\\|", and one that ends the cell there also ends the code span. */
	if (!*text || strstr(text, "\\|")) {
		markdown_append_prose(into, text);
		return;
	}

	size_t fence = longest_backtick_run(text) + 1;
	/* A renderer takes one space off each end. */
	const char *padding = fence > 1 || (*text == ' ' && str_ends_with(text, " ")) ? " " : "";
	append_fence(into, fence);
	buffer_puts(into, padding);
	for (; *text; text++) {
		if (*text == '|')
			buffer_putc(into, '\\');
		buffer_putc(into, *text);
	}
	buffer_puts(into, padding);
	append_fence(into, fence);
}
