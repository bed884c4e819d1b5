#include "base/text/utf8.h"

#include <string.h>

static bool is_scalar_value(uint32_t code)
{
	return code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
}

static unsigned encoded_size(uint32_t code)
{
	return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

struct utf8_char utf8_decode(const char *text)
{
	const struct utf8_char invalid = { UNICODE_REPLACEMENT, 1, false };
	const uint8_t *bytes = (const uint8_t *)text;

	if (bytes[0] < 0x80)
		return (struct utf8_char){ bytes[0], 1, true };
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return invalid;

	unsigned size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t code = bytes[0] & (0x7f >> size);
	for (unsigned i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return invalid;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (!is_scalar_value(code) || encoded_size(code) != size)
		return invalid;
	return (struct utf8_char){ code, size, true };
}

void utf8_append_code(struct buffer *into, uint32_t code)
{
	static const uint8_t lead_bits[] = { [2] = 0xc0, [3] = 0xe0, [4] = 0xf0 };

	if (!is_scalar_value(code))
		code = UNICODE_REPLACEMENT;
	unsigned size = encoded_size(code);
	char *bytes = buffer_reserve(into, size);
	for (unsigned i = size - 1; i > 0; i--, code >>= 6)
		bytes[i] = (char)(0x80 | (code & 0x3f));
	bytes[0] = (char)(lead_bits[size] | code);
	into->size += size;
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
		/* A top bit shows in the first for a byte below ' ', in the others above '~'. */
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
