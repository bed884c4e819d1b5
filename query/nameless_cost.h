/* Finds the stripped binary whose nameless code has much of a query's cost, and warns of it. */
#pragma once

#include "query/query.h"

/* One worker's self cost of nameless code. Start zeroed but for the table. */
struct leaf_weights {
	const struct frame_table *frames;
	/* A bit for each frame id. Unlike the weights, these few bytes stay in the CPU's cache. */
	ARRAY(uint64_t) known_to_be_named;
	ARRAY(uint64_t) by_frame;
};

void leaf_weights_add_slowly(struct leaf_weights *weights, uint32_t leaf, uint64_t weight);

static inline void leaf_weights_add(struct leaf_weights *weights, const struct sample *sample)
{
	uint32_t leaf = sample->frames[0];

	if (leaf / 64 >= weights->known_to_be_named.count ||
	    !(weights->known_to_be_named.items[leaf / 64] >> leaf % 64 & 1))
		leaf_weights_add_slowly(weights, leaf, sample->cost.weight);
}

/* Adds them to the query's result, and frees them. */
void nameless_cost_merge(struct query *query, struct leaf_weights *weights);
/* After each profile, while it is open. */
void nameless_cost_warn(struct query *query, struct profile *profile);
