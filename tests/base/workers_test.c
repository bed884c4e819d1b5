#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/workers.h"

static void a_quota_rounds_up_to_whole_cores(void **state)
{
	(void)state;
	assert_int_equal(workers_parse_quota("150000 100000\n"), 2);
	assert_int_equal(workers_parse_quota("100000\n100000\n"), 1);
	assert_int_equal(workers_parse_quota("max 100000\n"), 0);
	assert_int_equal(workers_parse_quota("-1\n100000\n"), 0);
}

static void the_default_follows_cpu_affinity(void **state)
{
	cpu_set_t all, one;

	(void)state;
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	assert_int_equal(sched_getaffinity(0, sizeof(all), &all), 0);
	assert_int_equal(sched_setaffinity(0, sizeof(one), &one), 0);
	assert_int_equal(workers_default_count(), 1);
	assert_int_equal(sched_setaffinity(0, sizeof(all), &all), 0);
}

static bool fail_from_the_third(void *context, unsigned worker, struct error *err)
{
	((bool *)context)[worker] = true;
	return worker < 2 || error_set(err, ERROR_IO, "worker %u", worker);
}

static void all_run_and_the_lowest_failure_is_reported(void **state)
{
	bool ran[5] = { 0 };
	struct error err;

	(void)state;
	assert_false(workers_run(COUNT_OF(ran), fail_from_the_third, ran, &err));
	assert_string_equal(err.text, "worker 2");
	for (size_t i = 0; i < COUNT_OF(ran); i++)
		assert_true(ran[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_quota_rounds_up_to_whole_cores),
		cmocka_unit_test(the_default_follows_cpu_affinity),
		cmocka_unit_test(all_run_and_the_lowest_failure_is_reported),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
