/* Duration and cost by the name of a range, and what slow ranges spend more on. */
#pragma once

#include "reports/report.h"

struct spans_question {
	size_t slowest; /* how many ranges to show */
	bool lists;	/* instead, as many as the view has rows; a table has nothing else */
};

/* Its query must be given ranges. */
struct report *spans_create(const struct spans_question *question);
