/*
 * Finds out, before a profile is read, which of a query's patterns match only inlined calls. The
 * query then sees those calls, and no others, without --inline.
 */
#pragma once

#include "query/inlined_filter.h"
#include "query/query.h"

/*
 * Fills in a zeroed filter for each query, and has the profile deliver the inlined calls that any
 * of them keeps. It may index the profile.
 */
bool inlined_search(struct profile *profile, struct query *const *queries, size_t count,
		    struct inlined_filter *filters, struct error *err);

/* After a pass: whether the program has DWARF, or had it when a snapshot was packed. */
bool inlined_calls_are_known(const struct profile *profile);
