/* Cost by named parts of the system. */
#pragma once

#include "query/breakdown.h"
#include "reports/report.h"

report_creator layers_create;

/* A row for each layer, as --any-frame chooses it. The rows of <other> go on with their leaf. */
struct breakdown layers_breakdown(const struct layers *layers, const struct args *args);
