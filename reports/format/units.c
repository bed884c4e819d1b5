#include "reports/format/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/str.h"
#include "base/text/utf8.h"
#include "reports/format/digits.h"

static struct number_text grouped(const char *plain)
{
	struct number_text number = { 0 };
	char *out = number.text;

	if (*plain == '-')
		*out++ = *plain++;
	for (size_t left = strspn(plain, "0123456789"); left > 0;) {
		*out++ = *plain++;
		if (--left && left % 3 == 0)
			*out++ = ',';
	}
	memcpy(out, plain, strlen(plain) + 1);
	return number;
}

/* A unit can be an event's name from a recording, so it is cut between characters. */
static struct number_text with_unit(struct number_text number, const char *unit)
{
	size_t length = strlen(number.text);
	if (*unit)
		number.text[length++] = ' ';
	while (*unit && length + utf8_decode(unit).size < sizeof(number.text))
		for (unsigned left = utf8_decode(unit).size; left > 0; left--)
			number.text[length++] = *unit++;
	number.text[length] = '\0';
	return number;
}

struct number_text units_count(uint64_t count)
{
	char digits[24] = { 0 };
	return grouped(digits_before(&digits[sizeof(digits) - 1], count));
}

struct number_text units_decimal(double value, int decimals)
{
	if (!isfinite(value))
		return (struct number_text){ "n/a" };
	return grouped(digits_fixed(value, decimals).text);
}

int units_decimals_for(double value)
{
	int decimals = 2;
	for (value = fabs(value); value > 0 && value < 1 && decimals < 6; decimals++)
		value *= 10;
	return decimals;
}

struct number_text units_cost(double cost, const char *unit)
{
	if (str_equal(unit, "ns"))
		return with_unit(units_decimal(cost / 1e6, units_decimals_for(cost / 1e6)), "ms");

	bool is_whole = cost == floor(cost) || fabs(cost) >= 1000;
	return with_unit(units_decimal(cost, is_whole ? 0 : units_decimals_for(cost)), unit);
}

/* Each limit is the least value that would be rounded up to 1,000. */
struct number_text units_duration(uint64_t nanoseconds)
{
	double time = (double)nanoseconds;

	if (nanoseconds < 1000)
		return with_unit(units_count(nanoseconds), "ns");
	if (nanoseconds < 999500)
		return with_unit(units_decimal(time / 1e3, nanoseconds < 99950), "us");
	if (nanoseconds < 999950000)
		return with_unit(units_decimal(time / 1e6, nanoseconds < 9995000 ? 2 : 1), "ms");
	return with_unit(units_decimal(time / 1e9, 3), "s");
}

struct number_text units_bytes(uint64_t bytes)
{
	static const char *const units[] = { "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };

	if (bytes < 1024)
		return with_unit(units_count(bytes), "B");
	double size = (double)bytes / 1024;
	size_t unit = 0;
	for (; size >= 1023.95; unit++)
		size /= 1024;
	return with_unit(units_decimal(size, 1), units[unit]);
}
