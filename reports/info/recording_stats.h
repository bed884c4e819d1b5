/* Counts what a recording holds: events, threads, activity over time, and frames by binary. */
#pragma once

#include "base/interner.h"
#include "base/time_range.h"
#include "profile/sample.h"
#include "symbolize/frame_table.h"

enum { ACTIVITY_BUCKETS = 60 };

struct thread_stats {
	struct task_id pid;
	struct task_id tid;
	uint32_t name; /* label frames, as of its last sample */
	uint32_t process;
	uint64_t samples;
	uint64_t main_samples; /* those of the event that shares are taken of */
	struct time_range times;
	uint64_t last_ordinal;
};

struct frame_stats {
	uint64_t occurrences;
	uint64_t as_leaf;
};

/* Each worker has one. Set the first two fields, and zero the rest. */
struct recording_stats {
	struct time_range times; /* that activity is spread over */
	const bool *is_main; /* by the source's event: whether it counts for activity and shares */
	ARRAY(struct cost) events;  /* by the source's event */
	struct interner thread_ids; /* of pid and tid; by thread */
	ARRAY(struct thread_stats) threads;
	ARRAY(struct frame_stats) frames; /* by frame id */
	uint64_t activity[ACTIVITY_BUCKETS];
};

void recording_stats_deinit(struct recording_stats *stats);
void recording_stats_add(struct recording_stats *stats, const struct sample *sample);
/* Adds all but the events, whose indexes hold for one source only. */
void recording_stats_merge(struct recording_stats *into, const struct recording_stats *from);
