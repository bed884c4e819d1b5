/* Self and total cost by function, binary, thread, process, file or line. */
#pragma once

#include "profile/tally.h"
#include "reports/report.h"

struct top_question {
	enum tally_by by;
	bool sorts_by_total;
};

struct report *top_create(const struct top_question *question);
