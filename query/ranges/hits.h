/* Finds the samples of a marker, which is a function or an event. */
#pragma once

#include "query/query.h"

/* So many sampling intervals without a sample are a pause. */
enum { PAUSE_INTERVALS = 4 };

struct hit {
	uint64_t start;
	uint64_t last_start; /* of its last sample */
	uint64_t time;	     /* later than `start` for a wait, and for a call of several samples */
	uint64_t ordinal;
	struct task_id pid;
	struct task_id tid;
	uint32_t thread; /* their names, as label frames of the source */
	uint32_t process;
	uint32_t event;
	bool is_wait;
	bool stands_for_several; /* hits of an event, of which the others were not recorded */
	uint64_t samples;
};

typedef ARRAY(struct hit) hit_list;

static inline struct range range_ended_by(const struct hit *hit, enum range_scope scope,
					  struct time_range time, uint32_t name)
{
	return (struct range){
		.time = time,
		.duration = time_range_length(time),
		.owner = range_owner(scope, hit->pid, hit->tid),
		.name = name,
		.ending_thread = thread_as_owner(hit->tid),
		.ending_process = range_owner(SCOPE_PROCESS, hit->pid, hit->tid),
	};
}

/*
 * By thread and time. Samples in a function may share a hit where neither a pause nor another
 * sample comes between them. The source must be indexed. The caller frees the list, also after a
 * failure.
 */
bool hits_find(const struct query *query, const struct profile_scan *scan, hit_list *hits,
	       struct error *err);
