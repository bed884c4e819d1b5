#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profile/open.h"
#include "query/run.h"

static void *begin(struct query *query)
{
	return query;
}

static void add(void *part, const struct sample *sample)
{
	(void)part;
	(void)sample;
}

static uint64_t count_samples(struct profile *profile, struct window_request window)
{
	struct query query = { .projection = { .begin = begin, .add = add },
			       .frames = profile->frames,
			       .window = window };
	struct error err;

	assert_true(query_run(profile, (struct query *[]){ &query }, 1, &err));

	uint64_t samples = query_result_total(&query.result)->cost.samples;
	query_result_deinit(&query.result);
	return samples;
}

static void an_open_profile_answers_one_question_after_another(void **state)
{
	AUTO_FREE char *path = mem_printf("%s/fixtures/fp.data", getenv("SOURCE_DIR"));
	const struct naming *naming = &(struct naming){ NAMES_FULL };
	struct context context = { .symbols = &(struct symbol_options){ 0 }, .workers = 2 };
	struct window_request tail = { .tail = { .is_given = true, .nanoseconds = 100000000 } };
	struct error err;

	(void)state;
	context_init(&context, &naming, 1);

	struct profile *profile = profile_open(&context, path, &err);
	assert_non_null(profile);

	uint64_t in_tail = count_samples(profile, tail);
	assert_in_range(in_tail, 1, 2008 / 4);
	assert_int_equal(count_samples(profile, (struct window_request){ 0 }), 2008);
	assert_int_equal(count_samples(profile, tail), in_tail);
	profile_close(profile);
	context_deinit(&context);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_open_profile_answers_one_question_after_another),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
