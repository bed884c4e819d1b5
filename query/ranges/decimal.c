#include "query/ranges/decimal.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/str.h"

#define DIGITS "0123456789"

enum { DIGITS_MAX = 80, EXPONENT_DIGITS_MAX = 3, GROUP_SIZE = 3 };

struct decimal {
	bool is_negative;
	char digits[DIGITS_MAX];
	int count;
	int whole_count; /* of the digits before the mark */
	int exponent;
};

static bool take(const char **text, const char *wanted)
{
	bool is_there = str_starts_with(*text, wanted);

	*text += is_there ? strlen(wanted) : 0;
	return is_there;
}

/* True for a minus. */
static bool take_sign(const char **text)
{
	return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
}

/* Returns the number of digits taken. Any beyond DIGITS_MAX are left in the text, which makes it
 * malformed. */
static int take_digits(const char **text, struct decimal *number)
{
	int before = number->count;

	while (**text >= '0' && **text <= '9' && number->count < DIGITS_MAX)
		number->digits[number->count++] = *(*text)++;
	return number->count - before;
}

static const char *separator_at(const char *text, char mark)
{
	static const char *const separators[] = {
		",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"
	};

	for (size_t i = 0; *text && *text != mark && i < COUNT_OF(separators); i++)
		if (str_starts_with(text, separators[i]))
			return separators[i];
	return NULL;
}

static bool take_whole_part(const char **text, char mark, struct decimal *number)
{
	int first_group = take_digits(text, number);
	const char *separator = separator_at(*text, mark);

	if (separator && (!first_group || first_group > GROUP_SIZE || number->digits[0] == '0'))
		return false;
	while (separator && take(text, separator))
		if (take_digits(text, number) != GROUP_SIZE)
			return false;
	number->whole_count = number->count;
	return true;
}

static bool scan(const char *text, char mark, struct decimal *number)
{
	number->is_negative = take_sign(&text);
	if (!take_whole_part(&text, mark, number))
		return false;
	if (*text == mark) {
		text++;
		take_digits(&text, number);
	}
	if (*text == 'e' || *text == 'E') {
		text++;
		int sign = take_sign(&text) ? -1 : 1;
		size_t length = strspn(text, DIGITS);

		if (!length || length > EXPONENT_DIGITS_MAX)
			return false;
		number->exponent = sign * (int)strtol(text, NULL, 10);
		text += length;
	}
	return number->count && !*text;
}

enum decimal_result decimal_parse(const char *text, char mark, int scale, int64_t *value)
{
	struct decimal number = { 0 };
	bool is_rounded = false;
	int64_t sum = 0;

	if (!scan(text, mark, &number))
		return DECIMAL_MALFORMED;
	if (number.whole_count + number.exponent > number.count)
		return DECIMAL_CUT_SHORT;

	int kept = number.whole_count + number.exponent + scale;
	for (int i = 0; i < kept; i++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, i < number.count ? number.digits[i] - '0' : 0,
					   &sum))
			return DECIMAL_TOO_LARGE;
	for (int i = kept > 0 ? kept : 0; i < number.count; i++) {
		is_rounded |= number.digits[i] != '0';
		if (i == kept && __builtin_add_overflow(sum, number.digits[i] >= '5', &sum))
			return DECIMAL_TOO_LARGE;
	}
	*value = number.is_negative ? -sum : sum;
	return is_rounded ? DECIMAL_ROUNDED : DECIMAL_EXACT;
}
