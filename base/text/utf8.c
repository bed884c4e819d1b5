#include "base/text/utf8.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

struct utf8_char utf8_decode(const char *text)
{
	ucs4_t code = 0;
	int size = u8_strmbtouc(&code, (const uint8_t *)text);

	if (size < 0)
		return (struct utf8_char){ .code = UNICODE_REPLACEMENT, .size = 1 };
	return (struct utf8_char){ .code = code,
				   .size = size ? (unsigned)size : 1,
				   .is_valid = true };
}

void utf8_append_code(struct buffer *into, uint32_t code)
{
	uint8_t bytes[4];
	int size = u8_uctomb(bytes, code, sizeof(bytes));

	if (size > 0)
		buffer_append(into, bytes, (size_t)size);
	else
		buffer_puts(into, UTF8_REPLACEMENT);
}

size_t utf8_blank_size(const char *text)
{
	struct utf8_char first = utf8_decode(text);
	return uc_is_property_white_space(first.code) ? first.size : 0;
}

char *utf8_skip_blanks(const char *text)
{
	for (size_t size; (size = utf8_blank_size(text));)
		text += size;
	return (char *)text;
}

char *utf8_trim(char *text)
{
	char *start = utf8_skip_blanks(text);
	char *end = start;

	for (char *at = start; *at; at = utf8_skip_blanks(end))
		end = at + utf8_decode(at).size;
	*end = '\0';
	return start;
}

bool utf8_is_printable(struct utf8_char character)
{
	uint32_t code = character.code;
	bool is_control = code < ' ' || (code >= 0x7f && code <= 0x9f);
	/* The line and paragraph separators, then embeddings and overrides, then isolates. */
	bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
	return character.is_valid && !is_control && !moves_text;
}

/* The length of the printable ASCII at the start, taken eight bytes at a time. */
static size_t plain_length(const char *text, size_t size)
{
	const uint64_t ones = UINT64_MAX / 0xff;
	size_t length = 0;

	for (uint64_t word; length + sizeof(word) <= size; length += sizeof(word)) {
		memcpy(&word, text + length, sizeof(word));
		/* The subtraction sets a byte's top bit below ' ', the other terms above '~'. */
		if (((word - ones * ' ') | (word + ones) | word) & ones * 0x80)
			break;
	}
	while (length < size && text[length] >= ' ' && text[length] <= '~')
		length++;
	return length;
}

void utf8_append_printable(struct buffer *into, const char *text)
{
	const char *end = text + strlen(text);

	for (;;) {
		size_t plain = plain_length(text, (size_t)(end - text));
		buffer_append(into, text, plain);
		text += plain;
		if (text == end)
			return;

		struct utf8_char next = utf8_decode(text);
		utf8_append_code(into, utf8_is_printable(next) ? next.code : UNICODE_REPLACEMENT);
		text += next.size;
	}
}
