/* Finds the stripped binary whose nameless code has much of a query's cost, and warns of it. */
#pragma once

#include "query/query.h"

/* One worker's self cost by frame id. A zeroed one is empty. */
typedef ARRAY(uint64_t) leaf_weights;

static inline void leaf_weights_add(leaf_weights *weights, const struct sample *sample)
{
	if (sample->frames[0] >= weights->count)
		array_extend(weights, (size_t)sample->frames[0] + 1);
	weights->items[sample->frames[0]] += sample->cost.weight;
}

/* Adds the nameless frames among them to the query's result, and frees them. */
void nameless_cost_merge(struct query *query, leaf_weights *weights);
/* After each profile, while it is open. */
void nameless_cost_warn(struct query *query, struct profile *profile);
