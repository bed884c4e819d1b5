#include "reports/gate/workload.h"

#include <math.h>

#include "reports/comparison/quantity.h"

/* Each is a ratio of head to base: one that counts when it is beyond noise, and one that always
 * does. */
static const double LONGER = 1.25, FAR_LONGER = 2;
static const double LESS = 0.8, FAR_LESS = 0.5;
/* A scheduler delays a short run by this much without any fault of the program's. */
static const double NEGLIGIBLE_NS = 50e6;
/* A vanished function is named if it had this share of the base. */
enum { NAMED_PERCENT = 10 };

static bool can_compare(const struct comparison *comparison)
{
	return comparison_can_subtract(comparison) && !comparison->doubts.list.count;
}

static double ns_a_run(const struct side *side, double for_each_unit)
{
	return for_each_unit * side_units_of_work(side) / (double)side->runs.count;
}

bool workload_check_clock(struct comparison *comparison, double alpha)
{
	const struct side *base = &comparison->sides[SIDE_BASE];
	const struct side *head = &comparison->sides[SIDE_HEAD];

	if (!can_compare(comparison) || !side_has_elapsed(base) || !side_has_elapsed(head))
		return false;

	struct contrast cost =
		comparison_contrast(comparison, (struct quantity){ .kind = QUANTITY_TOTAL });
	struct contrast clock =
		comparison_contrast(comparison, (struct quantity){ .kind = QUANTITY_ELAPSED });
	double explained_ratio = fmax(cost.head.mean / cost.base.mean, 1);
	double explained = clock.base.mean * explained_ratio;

	if (ns_a_run(head, clock.head.mean - explained) < NEGLIGIBLE_NS)
		return false;
	clock.ratio = explained_ratio * LONGER;

	bool is_certain = contrast_p_above(&clock) < alpha;
	if (is_certain || clock.head.mean > explained * FAR_LONGER)
		warn(comparison_warnings(comparison), WARN_UNEXPLAINED_TIME,
		     .low = (uint64_t)ns_a_run(base, clock.base.mean),
		     .high = (uint64_t)ns_a_run(head, clock.head.mean));
	return is_certain;
}

void workload_check_loss(const struct presence *presence)
{
	const struct comparison *comparison = presence->comparison;

	if (!can_compare(comparison))
		return;

	struct contrast cost =
		comparison_contrast(comparison, (struct quantity){ .kind = QUANTITY_TOTAL });
	double ratio = cost.head.mean / cost.base.mean;
	uint64_t samples = side_total(&comparison->sides[SIDE_BASE]).samples;
	const char *gone = presence_largest_vanished(presence, samples / 100 * NAMED_PERCENT);

	/* A whole phase that is missing needs to take less with it. */
	cost.ratio = gone ? 1 - NAMED_PERCENT / 100.0 : LESS;
	if (ratio > FAR_LESS && contrast_p_below(&cost) >= comparison->alpha)
		return;

	AUTO_FREE char *detail = gone ? mem_printf(", and never runs %s", gone) : mem_strdup("");
	warn(comparison_warnings(comparison), WARN_LOST_WORK, .percent = 100 * (1 - ratio),
	     .detail = detail);
}
