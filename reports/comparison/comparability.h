/* Whether two runs were recorded and symbolized alike enough for their costs to be compared. */
#pragma once

#include "reports/comparison/run.h"

/* Adds a warning for each way in which they are not. */
void comparability_check(const struct run *a, const struct run *b, struct warnings *doubts);
