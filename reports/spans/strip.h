/* Draws the durations of ranges in order of time, which shows whether slow ones come in bursts. */
#pragma once

#include "reports/spans/findings.h"

/* A section for each of the first few names that have enough ranges. */
void strips_print(const struct spans_findings *findings);
