/* What a flame page drops past its limits, at sizes that are quick to reach. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/str.h"
#include "reports/flame/html.h"
#include "reports/flame/page_frames.h"
#include "reports/format/capture.h"

enum { SAMPLES = 5000, DEPTH = 8, FUNCTIONS = 4, TIME_STEP = 1000 };

static const struct naming naming = { .style = NAMES_RAW };

/* Functions with low numbers are called more often. */
static void stack_of_sample(size_t index, uint32_t *frames)
{
	for (size_t i = 0; i < DEPTH; i++) {
		uint64_t random = hash_u64(index * DEPTH + i);

		frames[i] = (uint32_t)MIN(random % FUNCTIONS, (random >> 32) % FUNCTIONS);
	}
}

static struct sample_log *make_log(struct frame_table *table, size_t depth)
{
	struct sample_log *log = sample_log_create();
	struct log_writer *writer = log_writer_create(log);
	struct flame_origin origin = { .pid = TASK_UNKNOWN, .tid = TASK_UNKNOWN };
	uint32_t frames[DEPTH];

	for (size_t i = 0; i < FUNCTIONS; i++)
		assert_int_equal(frame_table_mark(table, &"abcd"[i]), i);
	for (size_t i = 0; i < SAMPLES; i++) {
		stack_of_sample(i, frames);
		log_writer_add(writer,
			       &(struct sample){ .time = i * TIME_STEP,
						 .cost = { .samples = 1, .weight = 1 },
						 .frames = frames,
						 .depth = depth },
			       &origin);
	}
	log_writer_destroy(writer);
	sample_log_close(log);
	return log;
}

/* How many samples start with the first `depth` frames of this stack. */
static size_t weight_of_call(const struct stack *stack, size_t depth)
{
	size_t weight = 0;

	for (size_t i = 0; i < SAMPLES; i++) {
		uint32_t frames[DEPTH];
		size_t same = 0;

		stack_of_sample(i, frames);
		while (same < depth && frames[DEPTH - 1 - same] == stack_frame(stack, same))
			same++;
		weight += same == depth;
	}
	return weight;
}

static void pruning_keeps_heavy_calls_and_every_width(void **state)
{
	struct frame_table *table = frame_table_create(&naming);
	struct sample_log *log = make_log(table, DEPTH);
	struct page_frames frames;
	struct stack_list list;
	size_t nodes = 0;

	(void)state;
	page_frames_init(&frames, table);
	stack_list_init(&list, log, frames.ranks,
			(struct stack_limits){ .stacks = SAMPLES, .nodes = 300 }, 2);
	assert_true(list.pruned_below > 1);
	for (size_t i = 0; i < list.stacks.count; i++) {
		const struct listed_stack *listed = &list.stacks.items[i];

		nodes += listed->kept - listed->shared + listed_stack_is_pruned(listed);
		if (listed_stack_is_pruned(listed))
			assert_true(weight_of_call(listed->stack, listed->kept + 1) <
				    list.pruned_below);
		for (size_t depth = listed->shared + 1; depth <= listed->kept; depth++) {
			size_t end = i + 1;

			while (end < list.stacks.count && list.stacks.items[end].shared >= depth)
				end++;
			assert_int_equal(stack_list_samples_before(&list, end) -
						 listed->first_sample,
					 weight_of_call(listed->stack, depth));
		}
	}
	assert_in_range(nodes, 100, 300);
	stack_list_deinit(&list);
	page_frames_deinit(&frames);
	sample_log_destroy(log);
	frame_table_destroy(table);
}

static void assert_time_with_cells(size_t cells, const char *tick, const char *coarseness)
{
	struct frame_table *table = frame_table_create(&naming);
	struct flame_page page = {
		.log = make_log(table, 1),
		.frames = table,
		.runs = { .items = &(struct page_run){ .per = 1 }, .count = 1 },
		.times = { .from = 0, .to = (uint64_t)(SAMPLES - 1) * TIME_STEP },
		.heading = "",
		.warnings = &(struct warnings){ 0 },
		.request = &(struct request){ 0 },
		.limits = { .stacks = PAGE_LIMITS.stacks, .cells = cells },
		.workers = 1,
	};
	struct capture capture;

	capture_begin(&capture, FORMAT_TEXT);
	flame_write_html(&page, capture.view.out);
	AUTO_FREE char *text = capture_end(&capture);
	assert_non_null(strstr(text, tick));
	assert_non_null(strstr(text, coarseness));
	sample_log_destroy(page.log);
	frame_table_destroy(table);
}

static void time_gets_coarser_until_the_cells_fit(void **state)
{
	(void)state;
	assert_time_with_cells(SAMPLES, "\"tick\":500,", "\"isCoarse\":false");
	assert_time_with_cells(SAMPLES - 1, "\"tick\":50000,", "\"isCoarse\":true");
	assert_time_with_cells(FUNCTIONS, "\"tick\":0,", "\"isCoarse\":true");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pruning_keeps_heavy_calls_and_every_width),
		cmocka_unit_test(time_gets_coarser_until_the_cells_fit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
