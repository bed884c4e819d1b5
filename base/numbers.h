/* Small arithmetic that is easy to get wrong by hand. */
#pragma once

#include <stdint.h>
#include <sys/param.h> /* MIN, MAX */

/* -1, 0 or 1, for qsort callbacks. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t saturating_sub(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* 0 when there is no whole. */
static inline double percent_of(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0.0;
}
