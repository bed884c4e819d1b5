/* Which of many recordings, processes or threads differ from the rest, and where. */
#pragma once

#include "reports/outliers/members.h"
#include "reports/report.h"

/* Borrows its pattern and text. */
struct outliers_question {
	enum member_kind kind;
	const struct pattern *cull; /* or NULL */
	const char *label_regex;    /* or NULL */
	double min_difference;	    /* in percentage points */
	bool ignores_totals;
	bool shows_stats;
};

/* A recording that cannot be read is left out, unless the options are strict or none is left. */
struct report *outliers_create(const struct outliers_question *question);
