/* Finds the threads that ever run a function, for --thread-of. */
#pragma once

#include "query/query.h"

/* Of a thread within its run. Where threads have no ids, as in folded text, names stand in. */
static inline uint64_t thread_key(const struct sample *sample)
{
	return sample->tid < 0 ? map_pair(sample->thread, UINT32_MAX) :
				 map_pair(sample->thread_generation, (uint32_t)sample->tid);
}

/* Fills scan->threads. Looks in every event and outside the window too. The profile must be
 * indexed. */
bool thread_search(const struct query *query, struct profile_scan *scan, struct error *err);
