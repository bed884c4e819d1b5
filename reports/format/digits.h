/* Numbers as programs read them: no grouping, and a point whatever the locale. */
#pragma once

#include <stdint.h>

#include "reports/format/units.h"

enum { DECIMALS_MAX = 12 };

/* Writes backward from `end`, at most 20 bytes and no NUL. Returns the first digit. */
static inline char *digits_before(char *end, uint64_t value)
{
	do
		*--end = (char)('0' + value % 10);
	while (value /= 10);
	return end;
}

/* Both take a finite value, and never give a negative zero. */
struct number_text digits_fixed(double value, int decimals);
/* Reads back as the same double. */
struct number_text digits_exact(double value);
