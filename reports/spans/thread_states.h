/* What the thread that ends each range did in it, whatever the query selects. */
#pragma once

#include "query/query.h"
#include "query/ranges/range_index.h"

/* After the wait states, and in the order of state_names. */
enum { STATE_RUNNING = WAIT_STATE_COUNT, STATE_COUNT };

/* Nanoseconds that add up to a duration. Without waits, all that is not running is unknown. */
struct state_times {
	uint64_t in[STATE_COUNT];
};

static inline void state_times_add(struct state_times *sum, const struct state_times *added)
{
	for (size_t state = 0; state < STATE_COUNT; state++)
		sum->in[state] = saturating_add(sum->in[state], added->in[state]);
}

/* Of one recording. A zeroed one knows of no thread. */
struct thread_states {
	bool has_waits;
	uint64_t interval;     /* of the samples that tell running time; 0 if they do not */
	uint64_t found_thread; /* for the ranges that name none, or 0 */
	struct time_range recorded;
	struct range_index index;  /* of the ranges, each owned by the thread that ends it */
	struct range_index sleeps; /* the longest of that thread in each slow range */
	ARRAY(struct state_times)
	from_segment; /* in that segment of the index and all later ones */
};

bool thread_states_read(struct thread_states *states, const struct profile_scan *scan,
			struct error *err);
void thread_states_deinit(struct thread_states *states);

/* The thread that ends it, as an owner; 0 if that is not known. */
uint64_t thread_states_thread(const struct thread_states *states, const struct range *range);
/* False if the thread is not known, or the recording does not tell how long it ran. */
bool thread_states_of(const struct thread_states *states, const struct range *range,
		      struct state_times *times);

/* How many ranges of each pace hold the wait and are ended by its thread; NULL if none. */
const uint32_t *thread_states_own_ranges(const struct thread_states *states,
					 const struct sample *wait);
/* Whether another thread's wait ended while that of a slow range slept, as its cause would have. */
bool thread_states_may_wait_for(const struct thread_states *states, const struct sample *wait);
