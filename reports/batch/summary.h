/* How each report of a batch came out, as one table. */
#pragma once

#include "reports/batch/batch_result.h"

/* Text is short, as the errors stand beside it on the terminal. */
void summary_print(const struct batch_result *result, const struct view *view);
