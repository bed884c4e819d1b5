/* Follows a regression through the call tree, to the deepest frame that explains it. */
#pragma once

#include "reports/comparison/comparison.h"

/* In place of a position: at the outermost frame of that name. */
#define REGRESSION_ANYWHERE SIZE_MAX

/* The costs are those of the stacks that lead from the start to this frame, up or down. */
struct regression_step {
	uint32_t frame;
	double before;
	double after;
};

/* Root first. The last is the culprit, or <self> below it. */
typedef ARRAY(struct regression_step) regression_path;

/*
 * Starts at the end of `row`, in the stacks that have it at `position`. From there it takes the
 * caller, and the callee, that has grown most, for as long as that holds most of the row's growth.
 */
regression_path regression_path_find(const struct comparison *comparison, const stack_rows *stacks,
				     struct row_key row, size_t position);
