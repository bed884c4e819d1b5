/* A stretch of time that a thread spent off the CPU. */
#pragma once

#include "base/numbers.h"
#include "base/time_range.h"

/* The event of waits that are known only from switch records, and so have no stacks. */
#define BARE_WAITS_NAME "switch-events"

/* Snapshots store these numbers. */
enum wait_state {
	WAIT_UNKNOWN,
	WAIT_SLEEPING,
	WAIT_UNINTERRUPTIBLE,
	WAIT_RUNNABLE, /* preempted, or woken and not yet running */
	WAIT_STATE_COUNT,
};

/* What the recording has not seen of a wait. Snapshots store these bits. */
enum {
	WAIT_LACKS_STACK = 1 << 0,
	WAIT_LACKS_START = 1 << 1, /* it began before the recording did */
	WAIT_LACKS_END = 1 << 2,
};

struct wait {
	uint64_t length;       /* in nanoseconds */
	uint64_t after_wakeup; /* the end of it, in which the thread was runnable again */
	uint64_t longest;      /* in a total, if known */
	enum wait_state state; /* of the part before that */
	uint8_t gaps;
	bool is_total; /* of any number of waits, and so with no extent in time */
};

/* What the CPU was doing when it woke a thread. Snapshots store these numbers. */
enum wakeup_context { WAKEUP_BY_THREAD, WAKEUP_IN_SOFTIRQ, WAKEUP_IN_INTERRUPT };

static inline uint64_t wait_time_in(const struct wait *wait, enum wait_state state)
{
	return (wait->state == state ? wait->length - wait->after_wakeup : 0) +
	       (state == WAIT_RUNNABLE ? wait->after_wakeup : 0);
}

/* From a wait's start to its end. A total of waits has a made-up time, and no extent. */
static inline struct time_range wait_extent(uint64_t start, uint64_t length)
{
	if (start >= TIME_MADE_UP)
		return (struct time_range){ start, start };
	return (struct time_range){ start, MIN(saturating_add(start, length), TIME_MADE_UP - 1) };
}
