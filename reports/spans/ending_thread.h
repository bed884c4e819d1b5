/* Finds the thread that ends the ranges of a file that does not name one. */
#pragma once

#include "query/query.h"

/*
 * A thread that writes down a time is running at that time. Sets `thread`, as an owner that goes by
 * tid alone, to the one that best fits the ends, or to 0 if none does.
 */
bool ending_thread_find(struct profile *profile, const range_list *ranges, uint64_t *thread,
			struct error *err);
