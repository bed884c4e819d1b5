#include "ingest/processes.h"

#include "base/lock.h"
#include "base/numbers.h"
#include "base/str.h"
#include "ingest/generations.h"
#include "ingest/text_copy.h"

/* The state of a thread or of a process. In a history, it holds references to its spaces. */
struct task_state {
	uint64_t since;
	uint32_t epoch;
	uint32_t generation;
	/* A thread's */
	int32_t pid;
	const char *name;
	/* A process's */
	struct address_space *space;
	struct address_space *space_before_exec;
	const struct recorded_binary *jitdump;
	uint64_t jitdump_mapped_at;
	const struct recorded_binary *program; /* the first file of which it mapped code */
};

typedef ARRAY(struct task_state) history;

struct histories {
	struct id_numbers *numbers;
	ARRAY(history) all;
	ARRAY(size_t) with_past; /* the indexes of those that have more than one state */
	size_t past_count;	 /* of states that are not the latest */
};

struct ended_process {
	int32_t pid; /* 0 for none */
	uint32_t generation;
};

struct processes {
	pthread_mutex_t lock;
	struct id_numbers numbers;
	struct histories threads;
	struct histories processes;
	struct generations generations;
	uint64_t sealed;
	uint32_t last_epoch;
	uint32_t last_space_id;
	size_t past_after_pruning;
	struct ended_process ended[ENDED_PROCESSES_KEPT]; /* a ring */
	size_t ended_count;
};

struct processes *processes_create(void)
{
	struct processes *processes = mem_zeroed(1, sizeof(*processes));

	pthread_mutex_init(&processes->lock, NULL);
	processes->threads.numbers = processes->processes.numbers = processes->generations.numbers =
		&processes->numbers;
	return processes;
}

static void release_spaces(const struct task_state *state)
{
	address_space_release(state->space);
	address_space_release(state->space_before_exec);
}

static void histories_deinit(struct histories *histories)
{
	array_for_each (states, &histories->all) {
		array_for_each (state, states)
			release_spaces(state);
		array_free(states);
	}
	array_free(&histories->all);
	array_free(&histories->with_past);
}

void processes_destroy(struct processes *processes)
{
	if (!processes)
		return;
	histories_deinit(&processes->threads);
	histories_deinit(&processes->processes);
	generations_deinit(&processes->generations);
	id_numbers_deinit(&processes->numbers);
	free(processes);
}

/* The state at a version, zeroed if there is none. Narrows the task's validity to that state's. */
static struct task_state state_at(const struct histories *histories, int32_t id, uint64_t version,
				  struct task *task)
{
	size_t index = id_numbers_find(histories->numbers, id);
	if (index >= histories->all.count)
		return (struct task_state){ 0 };

	const history *states = &histories->all.items[index];
	size_t begun = 0;
	for (size_t high = states->count; begun < high;) {
		size_t middle = begun + (high - begun) / 2;
		if (states->items[middle].since <= version)
			begun = middle + 1;
		else
			high = middle;
	}
	if (begun < states->count)
		task->valid_to = MIN(task->valid_to, states->items[begun].since - 1);
	if (!begun)
		return (struct task_state){ 0 };
	task->valid_from = MAX(task->valid_from, states->items[begun - 1].since);
	return states->items[begun - 1];
}

static struct task_state latest(const struct histories *histories, int32_t id)
{
	return state_at(histories, id, UINT64_MAX, &(struct task){ 0 });
}

static void set_state(struct histories *histories, int32_t id, uint64_t version,
		      struct task_state state)
{
	size_t index = id_numbers_add(histories->numbers, id);
	if (index >= histories->all.count)
		array_extend(&histories->all, index + 1);

	history *states = &histories->all.items[index];
	state.since = version;
	address_space_keep(state.space);
	address_space_keep(state.space_before_exec);
	if (states->count && array_last(states)->since == version) {
		release_spaces(array_last(states));
		*array_last(states) = state;
		return;
	}
	if (states->count == 1)
		array_push(&histories->with_past, index);
	histories->past_count += states->count > 0;
	array_push(states, state);
}

static bool is_jitdump(const struct recorded_binary *binary)
{
	const char *name = path_basename(binary->path);
	return str_starts_with(name, "jit-") && str_ends_with(name, ".dump");
}

static void apply_map(struct processes *processes, uint64_t version,
		      const struct process_change *change)
{
	struct task_state state = latest(&processes->processes, change->pid);
	struct mapping mapping = change->mapping;

	if (!text_copy_adjust(state.space, state.program, &mapping))
		return;
	if (!state.program && mapping.binary->kind == BINARY_FILE && !mapping.is_data)
		state.program = mapping.binary;
	state.space = address_space_add(state.space, &mapping, &processes->last_space_id);
	if (is_jitdump(change->mapping.binary) && state.jitdump != change->mapping.binary) {
		state.jitdump = change->mapping.binary;
		state.jitdump_mapped_at = version;
	}
	set_state(&processes->processes, change->pid, version, state);
	address_space_release(state.space);
}

static void apply_name(struct processes *processes, uint64_t version,
		       const struct process_change *change)
{
	struct task_state state = latest(&processes->threads, change->tid);

	state.name = change->name;
	state.pid = change->pid;
	set_state(&processes->threads, change->tid, version, state);
}

static void apply_exec(struct processes *processes, uint64_t version,
		       const struct process_change *change)
{
	struct task_state state = {
		.space_before_exec = latest(&processes->processes, change->pid).space,
		.epoch = ++processes->last_epoch,
	};

	apply_name(processes, version, change);
	set_state(&processes->processes, change->pid, version, state);
}

static void apply_fork(struct processes *processes, uint64_t version,
		       const struct process_change *change)
{
	struct task_state parent = latest(&processes->threads, change->parent.tid);
	struct task_state child = { .epoch = ++processes->last_epoch, .pid = change->pid };

	if (parent.pid == change->parent.pid)
		child.name = parent.name;
	set_state(&processes->threads, change->tid, version, child);
	if (change->pid == change->parent.pid || change->pid != change->tid)
		return;

	struct task_state inherited = { 0 };
	if (change->parent.gives_maps)
		inherited = latest(&processes->processes, change->parent.pid);
	set_state(&processes->processes, change->pid, version,
		  (struct task_state){ .space = inherited.space,
				       .jitdump = inherited.jitdump,
				       .jitdump_mapped_at = inherited.jitdump_mapped_at,
				       .program = inherited.program });
}

/* A state starts with generation 0, so only a reused id needs this. */
static void set_generations(struct processes *processes, uint64_t version,
			    const struct process_change *change, struct generation_pair generation)
{
	struct task_state process = latest(&processes->processes, change->pid);
	struct task_state thread = latest(&processes->threads, change->tid);

	if (process.generation < generation.process) {
		process.generation = generation.process;
		set_state(&processes->processes, change->pid, version, process);
	}
	if (thread.generation < generation.thread) {
		thread.name = thread.pid == change->pid ? thread.name : NULL;
		thread.pid = change->pid;
		thread.generation = generation.thread;
		set_state(&processes->threads, change->tid, version, thread);
	}
}

/* A process that has just ended pushes the oldest one out of the ring, which loses its maps. */
static void apply_end(struct processes *processes, uint64_t version, struct ended_process ended)
{
	struct ended_process *slot =
		&processes->ended[processes->ended_count++ % ENDED_PROCESSES_KEPT];
	struct ended_process oldest = *slot;

	*slot = ended;
	if (generations_has_ended(&processes->generations, oldest.pid, oldest.generation))
		set_state(&processes->processes, oldest.pid, version,
			  (struct task_state){ .generation = oldest.generation });
}

void processes_apply(struct processes *processes, uint64_t version,
		     const struct process_change *change)
{
	LOCK_UNTIL_RETURN(&processes->lock);

	/* A reaped thread also has pid -1, and must not touch the kernel's maps. */
	if (change->pid == KERNEL_PID && change->kind != CHANGE_MAP)
		return;
	switch (change->kind) {
	case CHANGE_MAP:
		apply_map(processes, version, change);
		break;
	case CHANGE_NAME:
		apply_name(processes, version, change);
		break;
	case CHANGE_EXEC:
		apply_exec(processes, version, change);
		break;
	case CHANGE_FORK:
		apply_fork(processes, version, change);
		break;
	case CHANGE_EXIT:
		break;
	}

	struct generation_pair generation = generations_apply(&processes->generations, change);
	if (generation.process || generation.thread)
		set_generations(processes, version, change, generation);
	if (change->kind == CHANGE_EXIT &&
	    generations_has_ended(&processes->generations, change->pid, generation.process))
		apply_end(processes, version,
			  (struct ended_process){ .pid = change->pid,
						  .generation = generation.process });
}

void processes_seal(struct processes *processes, uint64_t version)
{
	LOCK_UNTIL_RETURN(&processes->lock);
	processes->sealed = version;
}

static size_t count_past(const struct processes *processes)
{
	return processes->threads.past_count + processes->processes.past_count;
}

bool processes_have_doubled(const struct processes *processes)
{
	return count_past(processes) > 2 * processes->past_after_pruning;
}

/* A lone state without maps is mostly the last of a task, and there can be millions of those. */
static void shrink_to_one(history *states)
{
	const struct task_state *only = states->items;
	bool says_nothing = !only->space_before_exec && !only->epoch && !only->generation &&
			    !only->pid && !only->name;
	history fitted = { 0 };

	if (!says_nothing)
		fitted = (history){ .items = mem_copy(only, sizeof(*only)),
				    .count = 1,
				    .capacity = 1 };
	array_free(states);
	*states = fitted;
}

static void prune_before(struct histories *histories, uint64_t version)
{
	size_t kept = 0;

	array_for_each (index, &histories->with_past) {
		history *states = &histories->all.items[*index];
		size_t ended = 0;

		while (ended + 1 < states->count && states->items[ended + 1].since <= version)
			release_spaces(&states->items[ended++]);
		states->count -= ended;
		histories->past_count -= ended;
		memmove(states->items, states->items + ended,
			states->count * sizeof(struct task_state));
		if (states->count > 1)
			histories->with_past.items[kept++] = *index;
		else if (!states->items->space)
			shrink_to_one(states);
	}
	histories->with_past.count = kept;
}

void processes_prune_before(struct processes *processes, uint64_t version)
{
	LOCK_UNTIL_RETURN(&processes->lock);

	prune_before(&processes->threads, version);
	prune_before(&processes->processes, version);
	processes->past_after_pruning = count_past(processes);
}

struct task processes_find(struct processes *processes, int32_t pid, int32_t tid, uint64_t version)
{
	LOCK_UNTIL_RETURN(&processes->lock);
	struct task task = { .valid_to = processes->sealed };
	struct task_state thread = state_at(&processes->threads, tid, version, &task);
	struct task_state leader = state_at(&processes->threads, pid, version, &task);
	struct task_state process = { 0 };

	if (pid != KERNEL_PID)
		process = state_at(&processes->processes, pid, version, &task);
	task.kernel_space = state_at(&processes->processes, KERNEL_PID, version, &task).space;

	/* A state with another pid is of an earlier thread: the tid was reused with no record. */
	task.thread_name = thread.pid == pid ? thread.name : NULL;
	task.process_name = leader.pid == pid ? leader.name : NULL;
	task.user_space = process.space;
	task.space_before_exec = process.space_before_exec;
	task.jitdump = process.jitdump;
	task.jitdump_mapped_at = process.jitdump_mapped_at;
	task.epoch = MAX(thread.epoch, process.epoch);
	task.process_generation = process.generation;
	task.thread_generation = thread.generation + (thread.pid > 0 && thread.pid != pid);
	return task;
}

int32_t processes_pid_of(struct processes *processes, int32_t tid, uint64_t version)
{
	LOCK_UNTIL_RETURN(&processes->lock);

	return state_at(&processes->threads, tid, version, &(struct task){ 0 }).pid;
}
