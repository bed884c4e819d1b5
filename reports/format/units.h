/* Numbers as people read them. Results are values, so `units_count(n).text` suits a printf call. */
#pragma once

#include <stdint.h>

struct number_text {
	char text[64];
};

/* 1,234,567 */
struct number_text units_count(uint64_t count);
/* 1,234.50; "n/a" for what is not finite. */
struct number_text units_decimal(double value, int decimals);
/* How many decimals show three digits of the value: at least 2, at most 6. */
int units_decimals_for(double value);
/* "131.25 ms" for the unit "ns", with more decimals for small values; else "1,234 cycles". */
struct number_text units_cost(double cost, const char *unit);
/* In the unit that suits it: "850 us", "134.4 ms", "8.000 s". */
struct number_text units_duration(uint64_t nanoseconds);
/* "145.2 MiB" */
struct number_text units_bytes(uint64_t bytes);
