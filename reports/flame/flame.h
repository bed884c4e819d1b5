/* A recording's flame graph. */
#pragma once

#include "reports/fold.h"

struct flame_question {
	enum fold_root root; /* also what the page's picker offers; for none, threads */
	double min_percent;
	bool is_svg;
};

struct report *flame_create(const struct flame_question *question);
