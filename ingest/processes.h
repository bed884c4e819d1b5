/*
 * Every process and thread, at every moment of a recording.
 *
 * A moment is a version: the time stamp in a perf file, and the count of samples so far where the
 * order of the file is what counts. The scanner applies changes in version order and runs ahead of
 * the workers, who may then ask about any version that it has sealed, in any order.
 */
#pragma once

#include "ingest/address_space.h"

enum { KERNEL_PID = -1 };

enum change_kind { CHANGE_MAP, CHANGE_NAME, CHANGE_EXEC, CHANGE_FORK };

struct change {
	enum change_kind kind;
	int32_t pid;
	int32_t tid;
	union {
		struct mapping mapping; /* CHANGE_MAP */
		const char *name;	/* CHANGE_NAME and CHANGE_EXEC; must outlive the model */
		struct {
			int32_t pid;
			int32_t tid;
			bool gives_maps;
		} parent; /* CHANGE_FORK */
	};
};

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
	uint32_t life; /* differs after an exec, and when the tid is reused */
};

struct processes;

struct processes *processes_create(void);
void processes_destroy(struct processes *processes);

/* The version must be past the seal, and no lower than that of the change before. */
void processes_apply(struct processes *processes, uint64_t version, const struct change *change);
/* Promises that no more changes come at or below this version. */
void processes_seal(struct processes *processes, uint64_t version);

/* Since it last forgot, so that forgetting is worth its time. For the thread that applies changes.
 */
bool processes_have_doubled(const struct processes *processes);
/* Frees what held only before this version. Nobody may use a task of an earlier one again. */
void processes_forget_before(struct processes *processes, uint64_t version);

/* Safe from any thread. Threads stay known after they exit, since their samples can come later. */
struct task processes_find(struct processes *processes, int32_t pid, int32_t tid, uint64_t version);
