#include "query/rules/trim.h"

#include <ctype.h>

#include "base/str.h"

size_t trim_blank_size(const char *text)
{
	static const char no_break_space[] = "\xc2\xa0";
	static const char byte_order_mark[] = "\xef\xbb\xbf"; /* where files were joined */

	if (str_starts_with(text, no_break_space))
		return strlen(no_break_space);
	if (str_starts_with(text, byte_order_mark))
		return strlen(byte_order_mark);
	return isspace((unsigned char)*text) ? 1 : 0;
}

char *trim(char *text)
{
	while (trim_blank_size(text))
		text += trim_blank_size(text);

	char *end = text;
	for (char *at = text; *at;) {
		size_t blank = trim_blank_size(at);

		at += blank ? blank : 1;
		end = blank ? end : at;
	}
	*end = '\0';
	return text;
}
