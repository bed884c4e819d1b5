/* Numbers as spreadsheets write them, read exactly: a double would lose nanoseconds. */
#pragma once

#include <stdint.h>

enum decimal_result {
	DECIMAL_EXACT,
	DECIMAL_ROUNDED,   /* to the nearest integer */
	DECIMAL_TOO_LARGE, /* for 64 bits */
	DECIMAL_CUT_SHORT, /* an exponent stands in for lost digits, as in 1.23E+15 */
	DECIMAL_MALFORMED,
};

/*
 * Gives the number times 10^scale. `mark` is the decimal point or comma; the other of the two, a
 * space or an apostrophe may set off thousands.
 */
enum decimal_result decimal_parse(const char *text, char mark, int scale, int64_t *value);
