#include "reports/format/digits.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* Above any 64-bit count. Larger values get an exponent, so that their text fits. */
#define FIXED_MAX 1e20

/* printf's radix follows LC_NUMERIC, and may be several bytes long. */
static struct number_text with_point(struct number_text number)
{
	char *radix = number.text + strspn(number.text, "-0123456789");
	if (*radix && *radix != 'e') {
		const char *rest = radix + strcspn(radix, "0123456789");
		*radix = '.';
		memmove(radix + 1, rest, strlen(rest) + 1);
	}
	if (number.text[0] == '-' && !strpbrk(number.text, "123456789"))
		memmove(number.text, number.text + 1, strlen(number.text));
	return number;
}

struct number_text digits_fixed(double value, int decimals)
{
	struct number_text number;
	if (fabs(value) < FIXED_MAX)
		snprintf(number.text, sizeof(number.text), "%.*f",
			 MIN(MAX(decimals, 0), DECIMALS_MAX), value);
	else
		snprintf(number.text, sizeof(number.text), "%.3e", value);
	return with_point(number);
}

struct number_text digits_exact(double value)
{
	if (fabs(value) < FIXED_MAX && value == floor(value))
		return digits_fixed(value, 0);

	struct number_text number;
	for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
		snprintf(number.text, sizeof(number.text), "%.*g", precision, value);
		if (strtod(number.text, NULL) == value)
			break;
	}
	return with_point(number);
}
