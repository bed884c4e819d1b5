/* The numbers of a comparison's sides, with their noise. */
#pragma once

#include "reports/comparison/comparison.h"

/* A number that each run has. Costs and times are for each unit of work. */
struct quantity {
	enum quantity_kind {
		QUANTITY_COST,
		QUANTITY_SHARE,
		QUANTITY_UNPLACED_COST,
		QUANTITY_UNPLACED_SHARE,
		QUANTITY_WHOLE,	  /* all that the metric has looked at */
		QUANTITY_TOTAL,	  /* all that was selected */
		QUANTITY_ELAPSED, /* nanoseconds by the clock */
	} kind;
	size_t metric;
	struct row_key row; /* this and the next are for a cost or a share */
	enum row_measure measure;
};

/* With a ratio of 1. A base that cannot be subtracted is an exact 0. */
struct contrast comparison_contrast(const struct comparison *comparison, struct quantity quantity);

/* These take a side that has runs. The empty row is all that the metric has matched. */
struct estimate side_estimate(const struct side *side, struct quantity quantity);
/* By run. The caller frees the array. */
struct reading *side_readings(const struct side *side, struct quantity quantity);
/* Whether it has runs, and each tells how long it took. */
bool side_has_elapsed(const struct side *side);
/* Over all runs, and without blocks. */
struct sums side_sums(const struct side *side, size_t metric, struct row_key row,
		      enum row_measure measure);
/* All that was selected, over all runs. */
struct cost side_total(const struct side *side);
/* A run is one unit unless --per says otherwise. A side has the sum of its runs. */
double run_units_of_work(const struct side *side, const struct run *run);
double side_units_of_work(const struct side *side);
/* What turns a weight over all runs into a cost: of one run, and for each unit of work. */
double side_scale(const struct side *side);
