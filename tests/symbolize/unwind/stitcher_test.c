#include <string.h>

#include "symbolize/unwind/unwind.h"
#include "tests/support/scratch.h"

enum { TOP = 1 << 30, FRAME_SIZE = 64, THREAD = 7 };

static int create(void **state)
{
	*state = stitcher_create();
	return 0;
}

static int destroy(void **state)
{
	stitcher_destroy(*state);
	return 0;
}

/*
 * A stack is drawn root first, with a letter for each frame's address and its column for the stack
 * pointer. Dots stand for frames beyond the copy.
 */
static void expect_in(uint64_t thread, void **state, const char *sampled, const char *stitched)
{
	struct unwound_frame frames[32];
	struct unwound_stack stack = { frames, 0,
				       *sampled == '.' ? TRUNCATION_COPY_TOO_SMALL :
							 TRUNCATION_NONE };
	char drawn[COUNT_OF(frames)] = "";

	for (size_t i = strlen(sampled); i > 0 && sampled[i - 1] != '.'; i--)
		frames[stack.depth++] = (struct unwound_frame){ (uint8_t)sampled[i - 1],
								TOP - (i - 1) * FRAME_SIZE };
	stitcher_complete(*state, thread, &stack);

	memset(drawn, '.', strlen(sampled));
	for (size_t i = 0; i < stack.depth; i++) {
		size_t column = strlen(sampled) - 1 - i;
		assert_int_equal(stack.frames[i].stack_pointer, TOP - column * FRAME_SIZE);
		drawn[column] = (char)stack.frames[i].runtime_addr;
	}
	assert_string_equal(drawn, stitched);
	assert_int_equal(stack.truncation,
			 *stitched == '.' ? TRUNCATION_COPY_TOO_SMALL : TRUNCATION_NONE);
}

static void expect(void **state, const char *sampled, const char *stitched)
{
	expect_in(THREAD, state, sampled, stitched);
}

static void expect_unchanged(void **state, const char *sampled)
{
	expect(state, sampled, sampled);
}

static void a_descent_is_completed_step_by_step(void **state)
{
	expect_unchanged(state, "marrrx");
	expect(state, "..rrrrrx", "marrrrrx");
	expect(state, "....rrrrry", "marrrrrrry");
	expect(state, ".arrz", "marrz");
}

static void three_frames_must_agree_in_address_and_place(void **state)
{
	expect_unchanged(state, "mabcdx");
	expect_unchanged(state, "...cdyz");
	expect_unchanged(state, "mabcdx");
	expect_unchanged(state, "...bcdx");
	expect_unchanged(state, "mabcdx");
	expect_unchanged(state, "..bc");
}

static void a_frame_seen_under_two_callers_is_not_crossed(void **state)
{
	expect_unchanged(state, "mafghix");
	expect_unchanged(state, "mbfx");
	expect_unchanged(state, "mafghix");
	expect_unchanged(state, "..fghiy");
	expect(state, "...ghiy", "..fghiy");
}

/* In the next three, the last sample could have come by a way not yet seen with these frames. */
static void an_address_seen_under_two_callers_at_any_depth_is_not_crossed(void **state)
{
	expect_unchanged(state, "........bfx");
	expect_unchanged(state, "mafghix");
	expect(state, "...ghiy", "..fghiy");
}

static void a_stretch_of_stack_seen_under_two_callers_is_not_crossed(void **state)
{
	/* e and f stand for two calls in one function. */
	expect_unchanged(state, "mbe");
	expect_unchanged(state, "mafghix");
	expect(state, "...ghiy", "..fghiy");
}

static void a_recursion_with_two_ways_round_is_not_crossed(void **state)
{
	expect_unchanged(state, "mfafbfghix");
	expect(state, "......ghiy", ".....fghiy");
}

static void a_recursion_through_two_functions_is_completed(void **state)
{
	expect_unchanged(state, "mababx");
	expect(state, "..bababy", "mabababy");
	expect(state, "....bababz", "mababababz");
}

static void frames_seen_to_be_gone_are_not_lent(void **state)
{
	expect_unchanged(state, "mabcdx");
	expect_unchanged(state, "my");
	expect_unchanged(state, "..bcdx");
}

static void the_way_to_the_root_outlasts_a_gap(void **state)
{
	expect_unchanged(state, "mabcdx");
	expect_unchanged(state, "........pqrs");
	expect(state, "..bcdy", "mabcdy");
}

static void a_cut_stack_lengthens_another_without_completing_it(void **state)
{
	expect_unchanged(state, "..bcdex");
	expect(state, "...cdefy", "..bcdefy");
}

static void threads_lend_nothing_to_each_other(void **state)
{
	expect_in(1, state, "mabcdx", "mabcdx");
	expect_in(2, state, "..bcdx", "..bcdx");
	expect_in(2, state, "mzbcdx", "mzbcdx");
	expect_in(1, state, "..bcdx", "mabcdx");
}

static void too_many_threads_cost_the_history_but_not_the_conflicts(void **state)
{
	expect_unchanged(state, "mabcdx");
	expect_unchanged(state, "mzbcdx");
	for (uint64_t thread = 100; thread < 70000; thread++)
		expect_in(thread, state, "m", "m");
	expect_unchanged(state, "...cdxy");
	expect_unchanged(state, "mzbcdx");
	expect(state, "...cdxy", "..bcdxy");
}

#define stitcher_test(test) cmocka_unit_test_setup_teardown(test, create, destroy)

int main(void)
{
	const struct CMUnitTest tests[] = {
		stitcher_test(a_descent_is_completed_step_by_step),
		stitcher_test(three_frames_must_agree_in_address_and_place),
		stitcher_test(a_frame_seen_under_two_callers_is_not_crossed),
		stitcher_test(an_address_seen_under_two_callers_at_any_depth_is_not_crossed),
		stitcher_test(a_stretch_of_stack_seen_under_two_callers_is_not_crossed),
		stitcher_test(a_recursion_with_two_ways_round_is_not_crossed),
		stitcher_test(a_recursion_through_two_functions_is_completed),
		stitcher_test(frames_seen_to_be_gone_are_not_lent),
		stitcher_test(the_way_to_the_root_outlasts_a_gap),
		stitcher_test(a_cut_stack_lengthens_another_without_completing_it),
		stitcher_test(threads_lend_nothing_to_each_other),
		stitcher_test(too_many_threads_cost_the_history_but_not_the_conflicts),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
