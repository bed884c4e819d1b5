/* Self and total cost by function, binary, thread, process, file or line, of one event or more. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

report_creator top_create;

/* A row for each frame of a stack. */
struct breakdown top_breakdown(void);
/* A row for only its leaf, if that matches. Without a pattern, every leaf does. */
struct breakdown top_leaf_breakdown(const struct pattern *match);
