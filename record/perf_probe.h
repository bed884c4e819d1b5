/* Finds out, by trying, the best plan that this perf and this kernel accept. */
#pragma once

#include "base/error.h"
#include "record/perf_command.h"

/* "perf version 6.1", which the caller frees. NULL, with the remedy, without a perf that runs. */
char *perf_version(struct error *err);

/* Tries short recordings into the file `scratch`, and removes it. The error explains a refusal. */
bool perf_plan_settle(struct perf_plan *plan, const char *scratch, struct error *err);

/* What a settled plan goes without, and the setting in the way; or NULL. The caller frees it. */
char *perf_plan_shortfall(const struct perf_plan *plan);
