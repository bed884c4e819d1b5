/* Ranges from one hit of a marker to the next, or between a pair of events. */
#pragma once

#include "query/query.h"

/* Sets scan->marker_event and scan->end_event, if the query has them. Fails if the source does not.
 */
bool markers_find_event(const struct query *query, struct profile_scan *scan, struct error *err);
/* The event to report by default. NULL without a marker event, or with nothing else. */
const char *markers_other_event(const struct profile_scan *scan);

/* Adds the ranges and their names. A marker that gives none is an ERROR_NO_MATCH. */
bool markers_make_ranges(struct query *query, const struct profile_scan *scan, range_list *ranges,
			 struct interner *names, struct error *err);
