/* How the cost of a row differs between the sides, and whether that is more than noise. */
#pragma once

#include "reports/comparison/quantity.h"

struct row_change {
	struct row_key row;
	struct contrast contrast; /* with no base, that side is an exact 0 */
	uint64_t samples[SIDE_COUNT];
	double p; /* two-sided */
	double q; /* the same, corrected for its family */
	bool is_significant;
	bool is_all_or_none; /* every run of one side has it, and no run of the other */
};

typedef ARRAY(struct row_change) change_list;

/* A family of one. The base counts only if it can be subtracted. Borrows the row. */
struct row_change change_measure(const struct comparison *comparison, size_t metric,
				 struct row_key row, enum row_measure measure);
/* Of each row that some run has. Not corrected. The order is the same for both measures. */
change_list changes_measure(const struct comparison *comparison, size_t metric,
			    enum row_measure measure);
/* Makes them one family, by Benjamini-Hochberg. */
void changes_correct(change_list *changes, double alpha);

static inline double change_amount(const struct row_change *change)
{
	return change->contrast.head.mean - change->contrast.base.mean;
}

/* Not for one run of folded text, whose changes are then neither significant nor noise. */
bool change_has_known_noise(const struct row_change *change);

/* Infinite for what has appeared. */
double change_percent(const struct row_change *change);
/* Both two-sided, and not corrected. */
struct interval change_interval(const struct row_change *change, double alpha);
struct interval change_percent_interval(const struct row_change *change, double alpha);

/* "appeared", "vanished", "grew", "shrank" or "same", noise or not. */
const char *change_direction(const struct row_change *change);
/* By name, to settle ties. */
int change_compare_rows(const struct row_change *a, const struct row_change *b,
			const struct frame_table *stable);
