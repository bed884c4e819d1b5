/* UTF-8 characters and blanks, and untrusted text made safe to show. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

#define UTF8_REPLACEMENT "\xef\xbf\xbd"
enum { UNICODE_REPLACEMENT = 0xfffd };

struct utf8_char {
	uint32_t code;
	unsigned size; /* in bytes, at least 1 */
	bool is_valid; /* if not, it is one byte and its code is U+FFFD */
};

/* The first character of NUL-terminated text. Overlong forms and surrogates are invalid. */
struct utf8_char utf8_decode(const char *text);
/* What is no Unicode scalar value becomes U+FFFD. */
void utf8_append_code(struct buffer *into, uint32_t code);

/* The size in bytes of the Unicode white space character that starts the text, or 0. */
size_t utf8_blank_size(const char *text);
char *utf8_skip_blanks(const char *text);
/* Cuts trailing blanks in place, and returns the first character that is not blank. */
char *utf8_trim(char *text);

/*
 * Appends text as valid UTF-8 on one line: invalid bytes, control characters (C0, DEL, C1), line
 * separators and bidirectional overrides each become U+FFFD.
 */
void utf8_append_printable(struct buffer *into, const char *text);
/* Whether utf8_append_printable keeps the character. */
bool utf8_is_printable(struct utf8_char character);
