/* The pass that counts: each worker has a lane for each query, down which its samples go. */
#pragma once

#include "query/query.h"

struct visitor {
	struct query *query;
	struct profile_scan scan;
};

/* Reads the source once, and merges what each query's projection has made of it. */
bool lanes_run(struct profile *profile, struct visitor *visitors, size_t count, unsigned workers,
	       struct error *err);
