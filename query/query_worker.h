/* The pass that counts: on each worker, every query selects samples and adds them to a part of its
 * own. */
#pragma once

#include "query/query.h"

struct active_query {
	struct query *query;
	struct profile_scan scan;
};

/* Reads the profile once, and merges what each query's projection has made of it. */
bool query_workers_run(struct profile *profile, struct active_query *actives, size_t count,
		       struct error *err);
