/* Confines a query to ranges: what the engine calls, and what it has to say afterwards. */
#pragma once

#include "query/query.h"
#include "query/ranges/range_index.h"

/* The ranges of one scan: those that were asked for, and that meet the window. */
struct range_set {
	range_list list;
	struct range_index index;
	/* Samples of the query's events, window and threads. */
	uint64_t inside;
	uint64_t outside;

	/* For advice, should no sample be inside. */
	bool meets_recording;
	bool meets_window;
	bool names_threads;
	uint64_t longest;
	__int128 lining_up; /* the offset that starts the first range at the first sample */
};

/* Over all sources. */
struct range_totals {
	struct interner names;
	uint64_t count;
	uint64_t left_out; /* for lying outside the recording or the window */
	uint64_t inside;
	uint64_t outside;
	bool is_stated; /* the report has said how many samples are inside */
};

/* Sets scan->ranges. The source must be indexed, and the window resolved. */
bool within_enter(struct query *query, struct profile_scan *scan, struct error *err);
/* Warns if the source had samples, but none inside. */
void within_leave(struct query *query, const struct profile_scan *scan);

/* What --per range divides by: the number of ranges, and never 0. */
static inline double range_totals_divisor(const struct range_totals *totals)
{
	return (double)MAX(totals->count, 1);
}

/* Both accept NULL. */
void range_set_destroy(struct range_set *set);
void range_totals_destroy(struct range_totals *result);
