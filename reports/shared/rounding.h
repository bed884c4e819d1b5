/* Costs for a format that holds only whole numbers, and how much that has changed them. */
#pragma once

#include <stdint.h>

#include "base/warnings.h"

/* Zeroed at the start. */
struct rounding {
	double total;
	double error;
};

/* To the nearest, and at most UINT64_MAX. The cost is not negative. */
uint64_t rounding_apply(struct rounding *rounding, long double cost);
/* Warns if the costs have changed by enough to mislead. */
void rounding_warn(const struct rounding *rounding, struct warnings *warnings);
