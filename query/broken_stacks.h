/* What broken stacks mean for a result: costs that include callees may be too low. */
#pragma once

#include "query/query.h"

/* The kind that gives a cause of broken stacks its JSON key and its words. */
enum warning_kind truncation_warning(enum truncation truncation);

/* Whether over 5% of the selection, by samples or by weight, has lost callers that it needs. */
bool broken_stacks_matter(const struct query *query);

/* What a pattern or rules matched, and how much of that was in broken stacks. */
struct match_cost {
	struct cost all;
	struct cost broken;
};

/* The matched cost, plus the broken stacks that did not match. */
struct cost broken_stacks_ceiling(const struct query *query, struct match_cost matched);

/* Replaces any earlier such warning. `matched` is NULL for a report without one figure. */
void broken_stacks_warn(struct query *query, const struct match_cost *matched);
