#include "ingest/processes.h"
#include "tests/support/scratch.h"

#define MS 1000000ULL

enum { SHELL = 1 };

static int create(void **state)
{
	*state = processes_create();
	return 0;
}

static int destroy(void **state)
{
	processes_destroy(*state);
	return 0;
}

static void apply(void **state, uint64_t time, enum process_change_kind kind, int32_t pid,
		  int32_t tid)
{
	struct process_change change = { .kind = kind, .pid = pid, .tid = tid, .time = time };

	if (kind == CHANGE_FORK)
		change.parent.pid = change.parent.tid = pid == tid ? SHELL : pid;
	else if (kind != CHANGE_EXIT)
		change.name = "name";
	processes_apply(*state, time, &change);
}

#define assert_generations(time, pid, tid, process, thread)                \
	do {                                                               \
		struct task task = processes_find(*state, pid, tid, time); \
		assert_int_equal(task.process_generation, process);        \
		assert_int_equal(task.thread_generation, thread);          \
	} while (0)

static void a_fork_starts_the_next_holder_with_or_without_an_exit(void **state)
{
	apply(state, 1 * MS, CHANGE_FORK, 7, 7);
	apply(state, 2 * MS, CHANGE_EXIT, 7, 7);
	apply(state, 4 * MS, CHANGE_FORK, 7, 7);
	apply(state, 5 * MS, CHANGE_EXEC, 7, 7);
	apply(state, 6 * MS, CHANGE_FORK, 7, 7);
	assert_generations(1 * MS, 7, 7, 0, 0);
	assert_generations(3 * MS, 7, 7, 0, 0);
	assert_generations(4 * MS, 7, 7, 1, 1);
	assert_generations(5 * MS, 7, 7, 1, 1);
	assert_generations(6 * MS, 7, 7, 2, 2);

	processes_prune_before(*state, 7 * MS);
	apply(state, 8 * MS, CHANGE_FORK, 7, 7);
	assert_generations(8 * MS, 7, 7, 3, 3);
}

static void a_holder_may_be_known_by_its_exit_alone(void **state)
{
	apply(state, 2 * MS, CHANGE_EXIT, 7, 7);
	apply(state, 3 * MS, CHANGE_FORK, 7, 7);
	assert_generations(1 * MS, 7, 7, 0, 0);
	assert_generations(3 * MS, 7, 7, 1, 1);
}

static void a_thread_has_generations_of_its_own(void **state)
{
	apply(state, 1 * MS, CHANGE_FORK, 7, 8);
	apply(state, 2 * MS, CHANGE_FORK, 7, 8);
	apply(state, 4 * MS, CHANGE_NAME, 9, 8);
	apply(state, 5 * MS, CHANGE_FORK, 8, 8);
	assert_generations(1 * MS, 7, 8, 0, 0);
	assert_generations(2 * MS, 7, 8, 0, 1);
	assert_generations(3 * MS, 9, 8, 0, 2);
	assert_generations(4 * MS, 9, 8, 0, 2);
	assert_generations(5 * MS, 8, 8, 0, 3);
}

static void a_late_exec_stands_in_for_a_lost_fork(void **state)
{
	apply(state, 1 * MS, CHANGE_EXEC, 7, 7);
	apply(state, 2 * MS, CHANGE_EXIT, 7, 7);
	apply(state, 900 * MS, CHANGE_EXEC, 7, 7);
	assert_generations(900 * MS, 7, 7, 1, 1);
}

static void an_exec_after_the_leaders_exit_can_be_the_same_process(void **state)
{
	/* A setuid program. */
	apply(state, 1 * MS, CHANGE_FORK, 7, 7);
	apply(state, 2 * MS, CHANGE_EXIT, 7, 7);
	apply(state, 3 * MS, CHANGE_EXEC, 7, 7);
	/* A thread that outlives the leader. */
	apply(state, 4 * MS, CHANGE_FORK, 7, 8);
	apply(state, 5 * MS, CHANGE_EXIT, 7, 7);
	apply(state, 900 * MS, CHANGE_EXEC, 7, 7);
	assert_generations(3 * MS, 7, 7, 0, 0);
	assert_generations(900 * MS, 7, 7, 0, 0);
}

static void repeated_and_synthesized_forks_start_nothing(void **state)
{
	apply(state, 1 * MS, CHANGE_FORK, 7, 7);
	apply(state, 1 * MS + 500, CHANGE_FORK, 7, 7);
	apply(state, 2 * MS, CHANGE_FORK, 0, 0);
	apply(state, 3 * MS, CHANGE_FORK, 0, 0);
	processes_apply(
		*state, 4 * MS,
		&(struct process_change){
			.kind = CHANGE_FORK, .pid = 7, .tid = 7, .parent.is_synthesized = true });
	assert_generations(4 * MS, 7, 7, 0, 0);
	assert_generations(4 * MS, 0, 0, 0, 0);
}

static void a_task_may_be_both_listed_and_forked_at_the_start(void **state)
{
	apply(state, 0, CHANGE_NAME, 7, 7);
	apply(state, 0, CHANGE_NAME, 9, 9);
	apply(state, 5000 * MS, CHANGE_FORK, 7, 7);
	apply(state, 5000 * MS + 500, CHANGE_FORK, 7, 7);
	apply(state, 9000 * MS, CHANGE_FORK, 9, 9);
	assert_generations(9000 * MS, 7, 7, 0, 0);
	assert_generations(9000 * MS, 9, 9, 1, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_fork_starts_the_next_holder_with_or_without_an_exit),
		TEST(a_holder_may_be_known_by_its_exit_alone),
		TEST(a_thread_has_generations_of_its_own),
		TEST(a_late_exec_stands_in_for_a_lost_fork),
		TEST(an_exec_after_the_leaders_exit_can_be_the_same_process),
		TEST(repeated_and_synthesized_forks_start_nothing),
		TEST(a_task_may_be_both_listed_and_forked_at_the_start),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
