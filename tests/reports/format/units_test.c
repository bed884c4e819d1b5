#include <float.h>
#include <math.h>
#include <string.h>

#include "reports/format/units.h"
#include "tests/support/scratch.h"

#define assert_reads(number, expected) assert_string_equal((number).text, expected)

static void counts_are_grouped(void **state)
{
	(void)state;
	assert_reads(units_count(0), "0");
	assert_reads(units_count(999), "999");
	assert_reads(units_count(1000), "1,000");
	assert_reads(units_count(UINT64_MAX), "18,446,744,073,709,551,615");
	assert_reads(units_decimal(-123456.789, 2), "-123,456.79");
}

static void costs_show_enough_digits(void **state)
{
	(void)state;
	assert_reads(units_cost(131250000, "ns"), "131.25 ms");
	assert_reads(units_cost(250000, "ns"), "0.250 ms");
	assert_reads(units_cost(1234, "ns"), "0.00123 ms");
	assert_reads(units_cost(1, "ns"), "0.000001 ms");
	assert_reads(units_cost(0, "ns"), "0.00 ms");
	assert_reads(units_cost(1234, "cycles"), "1,234 cycles");
	assert_reads(units_cost(2.5, "faults"), "2.50 faults");
	assert_reads(units_cost(7, ""), "7");
}

static void odd_values_fit(void **state)
{
	AUTO_FREE char *unit = mem_printf("%060d日本", 0);

	(void)state;
	assert_reads(units_decimal(-0.001, 2), "0.00");
	assert_reads(units_decimal(NAN, 2), "n/a");
	assert_reads(units_decimal(-DBL_MAX, 2), "-1.798e+308");
	assert_reads(units_decimal(0.5, 99), "0.500000000000");
	assert_int_equal(strlen(units_cost(1, unit).text), 62);
}

static void durations_and_sizes_pick_their_unit(void **state)
{
	(void)state;
	assert_reads(units_duration(999), "999 ns");
	assert_reads(units_duration(1500), "1.5 us");
	assert_reads(units_duration(850000), "850 us");
	assert_reads(units_duration(999600), "1.00 ms");
	assert_reads(units_duration(134424700), "134.4 ms");
	assert_reads(units_duration(999960000), "1.000 s");
	assert_reads(units_duration(8000000000), "8.000 s");
	assert_reads(units_bytes(1023), "1,023 B");
	assert_reads(units_bytes((1 << 20) - 1), "1.0 MiB");
	assert_reads(units_bytes(152253235), "145.2 MiB");
	assert_reads(units_bytes(UINT64_MAX), "16.0 EiB");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counts_are_grouped),
		cmocka_unit_test(costs_show_enough_digits),
		cmocka_unit_test(odd_values_fit),
		cmocka_unit_test(durations_and_sizes_pick_their_unit),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
