/* Finds when a marker, which is a function or an event, was hit. */
#pragma once

#include "query/query.h"

struct hit {
	uint64_t time; /* of a call's last sample */
	struct task_id pid;
	struct task_id tid;
	uint32_t thread; /* their names, as label frames of the source */
	uint32_t process;
	uint64_t samples;
};

typedef ARRAY(struct hit) hit_list;

/*
 * By thread and time. A thread's consecutive samples in the function are one hit. The source must
 * be indexed. The caller frees the list, also after a failure.
 */
bool hits_find(const struct query *query, const struct profile_scan *scan, hit_list *hits,
	       struct error *err);
