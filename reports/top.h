/* Self and total cost by function, binary, thread, process, file or line, of one event or more. */
#pragma once

#include "query/tally.h"
#include "reports/report.h"

/* Both events must be among those of the query. The names are borrowed. */
struct ratio_question {
	const char *numerator; /* NULL for no ratio */
	const char *denominator;
	size_t min_samples; /* of the denominator, for a row to be shown */
};

struct top_question {
	enum tally_by by;
	bool sorts_by_total;
	struct ratio_question ratio;
};

struct report *top_create(const struct top_question *question);
