/* Every distinct stack of a comparison, with its cost on each side. */
#pragma once

#include <stdio.h>

#include "reports/comparison/comparison.h"

struct stack_pair {
	const uint32_t *ids; /* as a metric_table keeps them */
	size_t length;
	struct cost costs[SIDE_COUNT]; /* over all runs */
};

struct stack_pairs {
	ARRAY(struct stack_pair) list; /* in no order */
	double scales[SIDE_COUNT];     /* from those weights to costs */
	struct paths stacks[SIDE_COUNT];
};

/* Takes the stacks out of the runs' tables. */
void stack_pairs_init(struct stack_pairs *pairs, struct comparison *comparison, size_t metric);
void stack_pairs_deinit(struct stack_pairs *pairs);

/* "stack BEFORE AFTER" lines, sorted. May add to the comparison's warnings. */
void stack_pairs_write_folded(const struct stack_pairs *pairs, struct comparison *comparison,
			      FILE *out);
