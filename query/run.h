/* Answers any number of queries in one reading of a profile. */
#pragma once

#include "query/query.h"

/*
 * All are false when a profile cannot be read. What goes wrong for one query alone, such as a
 * missing event or anchor, fails only its result. A query's frames are a table of the context.
 */

/* Sums its runs. Indexes the profile, so that it can be asked again. */
bool query_run(struct profile *profile, struct query *const *queries, size_t count,
	       struct error *err);

/* The same for the sum of several. */
bool query_run_profiles(struct profile *const *profiles, size_t profile_count,
			struct query *const *queries, size_t count, struct error *err);

/* Opens the files one after another, streams each where that will do, and sums them. */
bool query_run_files(const struct context *context, const string_list *paths,
		     struct query *const *queries, size_t count, struct error *err);

/* Asks one run alone, streaming it where that will do; so each run may be asked only once. */
bool query_stream_run(struct profile *profile, size_t run, struct query *query, struct error *err);
