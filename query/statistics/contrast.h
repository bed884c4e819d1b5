/* Welch's t on one estimate against a multiple of another, and the intervals that go with it. */
#pragma once

#include "query/statistics/estimate.h"

enum { RUNS_FORESEEN_MAX = 1000 };

/* Of head - ratio * base. A ratio of 1.1 asks about growth beyond 10%. */
struct contrast {
	struct estimate base;
	struct estimate head;
	double ratio;
	/* Set by contrast_pair. */
	bool is_paired;
	double covariance; /* of the two means */
};

/*
 * Compares within pairs, so that what slows both runs of a pair is no noise. The estimates must be
 * of these readings. Sampling noise is never cancelled.
 */
void contrast_pair(struct contrast *contrast, const struct reading *base,
		   const struct reading *head, size_t count);

/* An end that the data cannot bound is infinite. */
struct interval {
	double low;
	double high;
};

double contrast_t(const struct contrast *contrast);
double contrast_freedom(const struct contrast *contrast);

/* One-sided p-values, for the claims that head is above, and below, ratio * base. */
double contrast_p_above(const struct contrast *contrast);
double contrast_p_below(const struct contrast *contrast);

/* The truth lies beyond each end with the chance given for that end, which is below a half. */
struct interval contrast_difference_interval(const struct contrast *contrast, double low_chance,
					     double high_chance);
/*
 * The same for head / base, by Fieller's method: all ratios that the test would not reject. It has
 * no upper end when the base cannot be told from zero. It excludes contrast->ratio exactly when
 * that side's p-value is below its chance.
 */
struct interval contrast_ratio_interval(const struct contrast *contrast, double low_chance,
					double high_chance);

/*
 * The runs a side at which one of the two p-values would fall below its level, if the means and
 * the noise stayed as they are. 0 if RUNS_FORESEEN_MAX would not do.
 */
size_t contrast_runs_needed(const struct contrast *contrast, double level_above,
			    double level_below);
