/* The call tree, top-down or bottom-up. */
#pragma once

#include "reports/report.h"

struct tree_question {
	bool is_bottom_up;
	double min_percent; /* of the total, for a call to get a row */
	size_t depth;	    /* SIZE_MAX for all */
};

struct report *tree_create(const struct tree_question *question);
