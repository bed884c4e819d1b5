/* Who calls a function, from its innermost match toward the root. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

struct breakdown callers_breakdown(const struct pattern *match);

report_creator callers_create;
