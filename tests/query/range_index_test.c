#include "base/hash.h"
#include "query/ranges/range_index.h"
#include "tests/support/scratch.h"

enum { RANGES = 60, IDS = 3, LATEST = 200, LONGEST = 30 };

static range_list scattered_ranges(void)
{
	range_list ranges = { 0 };
	uint64_t dice = 0;

	while (ranges.count < RANGES) {
		uint64_t from = hash_u64(dice++) % LATEST;
		uint64_t length = hash_u64(dice++) % LONGEST;
		int32_t id = (int32_t)(hash_u64(dice++) % IDS);
		enum range_scope scope = hash_u64(dice++) % SCOPE_COUNT;

		array_push(&ranges, (struct range){ { from, from + length },
						    length,
						    range_owner(scope, (struct task_id){ .id = id },
								(struct task_id){ .id = id }),
						    .pace = ranges.count % PACE_COUNT });
	}
	return ranges;
}

static void check_sample(const struct range_index *index, const range_list *ranges,
			 struct sample sample)
{
	size_t segments[SCOPE_COUNT];
	size_t found = range_index_find(index, &sample, segments);
	uint32_t expected[PACE_COUNT] = { 0 };
	uint32_t counted[PACE_COUNT] = { 0 };
	bool is_in_any = false;

	array_for_each (range, ranges) {
		struct segment_run run = range_index_run_of(index, range);
		bool is_in_run = false;
		bool holds = time_range_holds(range->time, sample.time) &&
			     range->owner == range_owner(owner_scope(range->owner),
							 sample_process_id(&sample),
							 sample_thread_id(&sample));

		for (size_t i = 0; i < found; i++)
			is_in_run |= run.first <= segments[i] && segments[i] < run.end;
		assert_int_equal(is_in_run, holds);
		expected[range->pace] += holds;
		is_in_any |= holds;
	}
	for (size_t i = 0; i < found; i++)
		for (size_t pace = 0; pace < PACE_COUNT; pace++)
			counted[pace] += index->segments.items[segments[i]].ranges[pace];
	assert_memory_equal(counted, expected, sizeof(expected));
	assert_int_equal(found != 0, is_in_any);
}

static void segments_agree_with_a_look_at_every_range(void **state)
{
	(void)state;
	range_list ranges = scattered_ranges();
	struct range_index index;

	range_index_init(&index, &ranges);
	for (uint64_t time = 0; time <= LATEST + LONGEST; time++)
		for (int32_t id = 0; id <= IDS; id++)
			check_sample(&index, &ranges,
				     (struct sample){ time, .pid = id, .tid = IDS - id });
	range_index_deinit(&index);
	array_free(&ranges);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(segments_agree_with_a_look_at_every_range),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
