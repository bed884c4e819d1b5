/* The engine's bookkeeping for a query, and the warnings that follow from it. */
#pragma once

#include "query/query.h"

/* Fails when the scan's events cannot be added to those of earlier sources. */
bool query_result_enter(struct query *query, const struct profile_scan *scan, struct error *err);
void query_result_leave(struct query *query, const struct profile_scan *scan);
/* After the last source. */
void query_result_conclude(struct query *query);
/* Warns if the pattern, which may be NULL, has hit its limit of effort. */
void query_result_check_pattern(struct query_result *result, const struct pattern *pattern);
