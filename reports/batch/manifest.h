/* What a batch was made from, so that it can be made again. It looks at sources, not samples. */
#pragma once

#include "reports/batch/summary.h"

/* All is borrowed, and need only be filled in by the time of printing. */
struct manifest_question {
	const char *command_line;
	const struct summary_row *rows;
	size_t row_count;
};

struct report *manifest_create(const struct manifest_question *question);
