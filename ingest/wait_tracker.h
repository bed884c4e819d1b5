/*
 * Follows each thread on and off the CPU, and finds its waits. Events must come in order of time.
 * It holds one wait for each thread, so its memory does not grow with the number of switches.
 */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "ingest/wait.h"

enum thread_event_kind {
	THREAD_LISTED, /* among those that the recorder attached to; a tid of -1 stands for all */
	THREAD_NAMED,
	THREAD_CREATED,
	THREAD_SAMPLED,
	THREAD_SAMPLED_LEAVING, /* a sample of a context switch, which tells where it waits */
	THREAD_SWITCHED_OUT,
	THREAD_SWITCHED_IN,
	THREAD_WOKEN,
	THREAD_EXITED,
};

struct thread_event {
	enum thread_event_kind kind;
	int32_t pid;
	int32_t tid; /* of THREAD_WOKEN, as the kernel knows it */
	int32_t cpu;
	/* Of THREAD_SAMPLED_LEAVING, or 0. It differs from `tid` inside a pid namespace. */
	int32_t kernel_tid;
	enum wait_state state; /* in which the thread leaves the CPU */
	uint64_t time;
	void *sample; /* of THREAD_SAMPLED_LEAVING and THREAD_WOKEN; taken over */
};

struct tracked_wait {
	struct wait wait;
	uint64_t start;
	int32_t pid;
	int32_t tid;
	int32_t cpu;
	void *sample; /* or NULL */
	void *waker;  /* likewise */
};

struct tracked_thread {
	struct tracked_wait open;
	uint64_t woken_at;
	enum { PHASE_UNSEEN, PHASE_NEW, PHASE_RUNNING, PHASE_LEAVING, PHASE_OFF, PHASE_GONE } phase;
	bool is_listed;
	bool is_named;
};

/* Its owner sets the first four fields, and zeroes the rest. */
struct wait_tracker {
	/* Takes over the wait's samples. */
	void (*emit)(struct wait_tracker *tracker, const struct tracked_wait *found);
	void (*discard)(void *sample);	/* optional; gets NULL too */
	const struct time_range *times; /* of the recording so far */
	/* Any sample ends a wait, even before its switch has been seen. This is simpleperf's rule.
	 */
	bool trusts_samples;

	struct map index_by_tid; /* plus one */
	struct map tid_by_kernel_tid;
	ARRAY(struct tracked_thread) threads;
	bool sees_switches;
	bool has_list;
	bool is_system_wide;
};

void wait_tracker_apply(struct wait_tracker *tracker, const struct thread_event *event);
/* Emits the waits that last to the end of the recording, and frees the tracker's memory. */
void wait_tracker_finish(struct wait_tracker *tracker);
