#include "ingest/generations.h"

#include "base/numbers.h"

enum {
	/* Each event that tracks tasks reports the same fork, with its own reading of the clock. */
	SAME_FORK_NS = 50 * 1000,
	/* The exec of a setuid program is reported as an exit and then an exec, of one process. */
	SAME_EXEC_NS = 100 * 1000 * 1000,
	/* A task that forks while the recorder lists those that run is reported both ways. */
	STARTUP_NS = 1000 * 1000 * 1000,
};

/* The latest thread and the latest process with one id. */
struct id_holder {
	bool has_thread;
	bool thread_is_live;
	bool thread_was_timed; /* by any record: the recorder's own list has no times */
	bool has_process;
	bool leader_exited;
	uint32_t thread_generation;
	uint32_t process_generation;
	int32_t pid;	       /* of the thread */
	uint32_t live_threads; /* of the process */
	uint64_t forked_at;    /* the thread; 0 if that is not known */
	uint64_t exited_at;    /* the process's thread that did so last */
};

void generations_deinit(struct generations *generations)
{
	array_free(&generations->holders);
}

static size_t index_of(struct generations *generations, int32_t id)
{
	size_t index = id_numbers_add(generations->numbers, id);

	if (index >= generations->holders.count)
		array_extend(&generations->holders, index + 1);
	return index;
}

static void start_thread(struct id_holder *thread, struct id_holder *process, int32_t pid)
{
	thread->thread_generation += thread->has_thread;
	thread->has_thread = thread->thread_is_live = true;
	thread->pid = pid;
	thread->forked_at = 0;
	process->live_threads++;
}

static void start_process(struct id_holder *leader, int32_t pid)
{
	leader->process_generation += leader->has_process;
	leader->leader_exited = false;
	leader->live_threads = 0;
	start_thread(leader, leader, pid);
}

static bool is_new_fork(const struct generations *generations, const struct id_holder *thread,
			const struct process_change *change)
{
	if (change->kind != CHANGE_FORK || change->parent.is_synthesized)
		return false;
	if (!thread->thread_is_live || thread->pid != change->pid)
		return true;
	if (!thread->thread_was_timed)
		return saturating_sub(change->time, generations->first_time) > STARTUP_NS;
	return !thread->forked_at || saturating_sub(change->time, thread->forked_at) > SAME_FORK_NS;
}

/* An exec long after every thread has exited is of a new process, whose fork was not recorded. */
static bool is_exec_of_new_process(const struct id_holder *process,
				   const struct process_change *change)
{
	return change->kind == CHANGE_EXEC && change->pid == change->tid &&
	       process->leader_exited && !process->live_threads &&
	       saturating_sub(change->time, process->exited_at) > SAME_EXEC_NS;
}

static void note_exit(struct id_holder *thread, struct id_holder *process, uint64_t time)
{
	process->live_threads -= thread->thread_is_live && process->live_threads;
	process->leader_exited |= thread == process;
	process->exited_at = time;
	thread->thread_is_live = false;
}

/* Whichever thread calls exec, it goes on as the leader, and alone. */
static void note_exec(struct id_holder *leader)
{
	leader->leader_exited = false;
	leader->thread_is_live = true;
	leader->live_threads = 1;
}

struct generation_pair generations_apply(struct generations *generations,
					 const struct process_change *change)
{
	/* Every task outside the recorder's pid namespace has id 0, as the idle tasks do. */
	if (change->pid <= 0 || change->tid <= 0)
		return (struct generation_pair){ 0 };

	size_t process_index = index_of(generations, change->pid);
	size_t thread_index = index_of(generations, change->tid);
	struct id_holder *process = &generations->holders.items[process_index];
	struct id_holder *thread = &generations->holders.items[thread_index];

	if (!generations->first_time)
		generations->first_time = change->time;

	bool is_forked = is_new_fork(generations, thread, change);

	if ((is_forked && thread == process) || is_exec_of_new_process(process, change))
		start_process(process, change->pid);
	else if (is_forked || !thread->has_thread || thread->pid != change->pid)
		start_thread(thread, process, change->pid);
	process->has_process = true;
	thread->thread_was_timed |= change->time != 0;

	if (change->kind == CHANGE_FORK)
		thread->forked_at = change->time;
	else if (change->kind == CHANGE_EXIT)
		note_exit(thread, process, change->time);
	else if (change->kind == CHANGE_EXEC && thread == process)
		note_exec(process);
	return (struct generation_pair){ .process = process->process_generation,
					 .thread = thread->thread_generation };
}

bool generations_has_ended(const struct generations *generations, int32_t pid, uint32_t generation)
{
	size_t index = id_numbers_find(generations->numbers, pid);

	if (index >= generations->holders.count)
		return false;

	const struct id_holder *process = &generations->holders.items[index];
	return process->process_generation == generation && process->leader_exited &&
	       !process->live_threads;
}
