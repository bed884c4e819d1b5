#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/numbers.h"

/* Nanoseconds on a recording's clock, closed at both ends. */
struct time_range {
	uint64_t from;
	uint64_t to;
};

#define TIME_RANGE_EMPTY ((struct time_range){ UINT64_MAX, 0 })
#define TIME_RANGE_ALL ((struct time_range){ 0, UINT64_MAX })

/* Totals that perf appends to a recording have synthetic times from here up. */
#define TIME_MADE_UP 0xffffffff00000000

static inline bool time_range_is_empty(struct time_range range)
{
	return range.from > range.to;
}

static inline bool time_range_holds(struct time_range range, uint64_t time)
{
	return range.from <= time && time <= range.to;
}

static inline bool time_ranges_meet(struct time_range a, struct time_range b)
{
	return MAX(a.from, b.from) <= MIN(a.to, b.to);
}

static inline uint64_t time_range_length(struct time_range range)
{
	return saturating_sub(range.to, range.from);
}

static inline struct time_range time_range_common(struct time_range a, struct time_range b)
{
	return (struct time_range){ MAX(a.from, b.from), MIN(a.to, b.to) };
}

static inline void time_range_join(struct time_range *range, struct time_range other)
{
	range->from = MIN(range->from, other.from);
	range->to = MAX(range->to, other.to);
}

static inline void time_range_include(struct time_range *range, uint64_t time)
{
	time_range_join(range, (struct time_range){ time, time });
}

/* A single run's noise is judged from this many equal stretches of it. */
enum { TIME_BLOCKS = 20 };

static inline bool time_range_has_blocks(struct time_range range)
{
	return time_range_length(range) >= TIME_BLOCKS;
}

static inline unsigned time_block_of(struct time_range range, uint64_t time)
{
	uint64_t width = time_range_length(range) / TIME_BLOCKS + 1;

	return (unsigned)MIN(saturating_sub(time, range.from) / width, TIME_BLOCKS - 1);
}
