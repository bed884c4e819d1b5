/* The mean of a quantity over the runs of one side, and how well it is known. */
#pragma once

#include "query/statistics/sums.h"

struct estimate {
	double mean;
	double variance; /* of the mean; infinite when nothing tells */
	double freedom;	 /* the degrees of freedom of that variance */
	size_t runs;
	double excess_variance; /* the part that sampling does not explain, given several runs */
	bool is_borrowed;	/* the variance comes from the other side's runs */
};

/*
 * The run is the unit: the variance is that between the runs, or between the time blocks of a
 * single one, and never less than sampling alone would cause.
 */
struct estimate estimate_from_runs(const struct reading *runs, size_t count);

/* A number that is known for certain, such as a budget. */
struct estimate estimate_exact(double value);

/* Where one side has a single run and the other several, the single one is as noisy as those. */
void estimate_share_noise(struct estimate *a, struct estimate *b);

/* What more runs of the same kind would give. */
struct estimate estimate_with_runs(struct estimate estimate, size_t runs);
