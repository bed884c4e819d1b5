/* A named stretch of time, such as a frame or a request, and how users ask for them. */
#pragma once

#include "base/map.h"
#include "base/time_range.h"
#include "profile/sample.h"
#include "query/match/pattern.h"
#include "query/ranges/range_file.h"

/* Whose samples a range holds. */
enum range_scope { SCOPE_PROCESS, SCOPE_THREAD, SCOPE_ALL, SCOPE_COUNT };
enum { SCOPE_BITS = 2 };

/* A scope with its pid or tid and the generation of that, as one key. */
static inline uint64_t range_owner(enum range_scope scope, struct task_id process,
				   struct task_id thread)
{
	struct task_id task = scope == SCOPE_THREAD ? thread : process;

	if (scope == SCOPE_ALL)
		task = (struct task_id){ 0 };
	return map_pair(task.generation << SCOPE_BITS | scope, (uint32_t)task.id);
}

static inline uint64_t thread_as_owner(struct task_id thread)
{
	return range_owner(SCOPE_THREAD, thread, thread);
}

static inline enum range_scope owner_scope(uint64_t owner)
{
	return (enum range_scope)((owner >> 32) % (1 << SCOPE_BITS));
}

static inline int32_t owner_id(uint64_t owner)
{
	return (int32_t)(uint32_t)owner;
}

/* A range's part in comparing slow ones with the rest. */
enum pace { PACE_UNCOMPARED, PACE_SLOW, PACE_USUAL, PACE_COUNT };

struct range {
	struct time_range time; /* of the samples that it holds */
	uint64_t duration;
	uint64_t owner;
	uint32_t name;
	enum pace pace;
	uint64_t ending_thread;	 /* as an owner; 0 if it is not known */
	uint64_t ending_process; /* likewise */
};

typedef ARRAY(struct range) range_list;

/* Zeroed asks for none. At most one of file, marker and marker_event is set. All is borrowed. */
struct range_request {
	const char *title; /* the path, pattern or event, as typed */
	const struct range_file *file;
	int64_t offset; /* from the file's clock to the recording's */
	struct pattern *marker;
	const char *marker_event; /* or the event that begins a range */
	const char *end_event;
	struct pattern *marker_thread;
	enum range_scope marker_scope;

	struct pattern *names;
	bool has_threshold;
	uint64_t slower_than;
	bool are_units_of_work; /* costs are shown divided by their number */
};

static inline bool ranges_are_requested(const struct range_request *request)
{
	return request->file || request->marker || request->marker_event;
}
