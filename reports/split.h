/* Where a function's time goes. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

report_creator split_create;

/* Rows of the outermost match and `depth` of its callees, so that recursion counts a sample once.
 */
struct breakdown split_breakdown(const struct pattern *match, size_t depth);
