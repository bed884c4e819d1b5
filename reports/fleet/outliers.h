/* Which of many recordings, processes or threads differ from the rest, and where. */
#pragma once

#include "reports/fleet/members.h"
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

/* It has no projection: outliers_read takes the place of engine_run. */
struct report *outliers_create(const struct outliers_question *question);
/* A recording that cannot be read is left out, unless the options are strict or none is left. */
bool outliers_read(struct report *report, const struct engine_options *options,
		   const string_list *paths, struct error *err);
