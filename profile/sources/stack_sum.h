/* For a source that numbers its stacks, and so can give a pass their totals: see `take_total`. */
#pragma once

#include "base/numbers.h"

/* Each has a total for every stack. */
enum { SUMMING_WORKERS_MAX = 4 };

/* Small, since a pass has one for each stack and worker. A sample that would not fit goes alone. */
struct stack_sum {
	uint64_t weight;
	uint32_t samples;
	uint32_t heaviest;
};

static inline void stack_sum_add(struct stack_sum *total, uint64_t weight)
{
	total->weight += weight;
	total->samples++;
	total->heaviest = MAX(total->heaviest, (uint32_t)weight);
}
