/*
 * Every process and thread, at every point of a recording.
 *
 * A point is called a version. It is the time stamp in a perf file, and the count of samples so far
 * in a file that is read by position. The scanner applies changes in version order, ahead of the
 * workers. It seals a version once no more changes can come for it, and workers may then ask about
 * any sealed version, in any order.
 */
#pragma once

#include "ingest/process_change.h"

/* What a thread was at some version. */
struct task {
	uint64_t valid_from; /* the same answer holds for versions in [valid_from, valid_to] */
	uint64_t valid_to;
	const char *thread_name; /* NULL when never announced */
	const char *process_name;
	const struct address_space *user_space;
	/* A thread that is still inside execve has the old program's registers. */
	const struct address_space *space_before_exec;
	const struct address_space *kernel_space;
	const struct recorded_binary *jitdump; /* or NULL */
	uint64_t jitdump_mapped_at;	       /* a version */
	uint32_t epoch;			       /* changes at an exec, and when the tid is reused */
	/* How many earlier processes had its pid, and threads its tid. An exec changes neither. */
	uint32_t process_generation;
	uint32_t thread_generation;
};

/*
 * A task's last samples come after the record of its exit, so it stays known. A process loses only
 * its maps, which are most of its memory, once this many others have ended.
 */
enum { ENDED_PROCESSES_KEPT = 4096 };

struct processes;

struct processes *processes_create(void);
void processes_destroy(struct processes *processes);

/* The version must be past the seal, and no lower than that of the change before. */
void processes_apply(struct processes *processes, uint64_t version,
		     const struct process_change *change);
/* Promises that no more changes come at or below this version. */
void processes_seal(struct processes *processes, uint64_t version);

/*
 * Whether the states that have been replaced have doubled since the last pruning. Pruning is linear
 * in them, so it waits for that. Only for the thread that applies changes.
 */
bool processes_have_doubled(const struct processes *processes);
/* Frees the states that ended before this version. Tasks of earlier versions become invalid. */
void processes_prune_before(struct processes *processes, uint64_t version);

/* Safe from any thread. */
struct task processes_find(struct processes *processes, int32_t pid, int32_t tid, uint64_t version);
/* The process that the thread was in; 0 if no record has said. */
int32_t processes_pid_of(struct processes *processes, int32_t tid, uint64_t version);
