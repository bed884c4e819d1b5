#include "reports/shared/rounding.h"

#include <math.h>

enum { HARMLESS_PERCENT = 1 };

uint64_t rounding_apply(struct rounding *rounding, long double cost)
{
	long double nearest = roundl(cost);
	uint64_t whole = nearest < (long double)UINT64_MAX ? (uint64_t)nearest : UINT64_MAX;

	rounding->total += (double)cost;
	rounding->error += (double)fabsl((long double)whole - cost);
	return whole;
}

void rounding_warn(const struct rounding *rounding, struct warnings *warnings)
{
	if (100 * rounding->error > HARMLESS_PERCENT * rounding->total)
		warn(warnings, WARN_ROUNDED_COSTS,
		     .percent = 100 * rounding->error / rounding->total);
}
