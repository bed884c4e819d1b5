/* One question that is put to every run of a comparison. */
#pragma once

#include "query/breakdown.h"

/* Which report's rows it has. Owners count as callers. */
enum metric_kind { METRIC_FUNCTIONS, METRIC_CALLEES, METRIC_CALLERS, METRIC_LEAVES, METRIC_LAYERS };

/* Which of the selected samples it counts. */
enum metric_time {
	TIME_SELECTED,
	TIME_RUNNING,
	TIME_WAITING,
	TIME_BOTH,
	TIME_RUNNING_IF_ANY, /* waits only where the event has nothing else */
};

/* Borrows everything. */
struct metric {
	enum metric_kind kind;
	struct breakdown breakdown;
	const struct pattern *thread; /* NULL for all */
	bool omits_match;	      /* a row is the path without the frame that matched */
	enum metric_time time;
};

/* What one metric has found in one run. */
struct metric_table {
	struct sums whole;    /* all that it has looked at */
	struct sums unplaced; /* broken stacks that did not match, but whose lost callers might */
	struct row_table rows;
};
