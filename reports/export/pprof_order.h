#pragma once

#include "reports/shared/stack_report.h"

/* Heaviest first, and the same in every run. The groups of the rows are origins. */
void pprof_sort_rows(struct stack_report *source);
