/* Two sides of runs, all measured with the same metrics: what `diff` and `gate` start from. */
#pragma once

#include "query/statistics/contrast.h"
#include "reports/comparison/run.h"
#include "reports/report.h"

enum side_name { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

struct side {
	string_list paths;
	ARRAY(struct run *) runs; /* only a gate's base may have none */
	double per;		  /* units of work in a run; 0 when not given */
};

/* The reports of comparisons begin with it. Its query says what is asked of each run. */
struct comparison {
	struct report report;
	struct run_plan plan;
	struct side sides[SIDE_COUNT];
	struct settings base_settings; /* from each --base-X, as if it were --X */
	double alpha;		       /* 0.05 for a confidence of 95% */

	/* Known once it is concluded. The report's warnings include them. */
	struct warnings doubts;	     /* why costs cannot be compared between the sides */
	struct warnings head_doubts; /* those that hold for the head alone, too */
};

/* Zeroed, and `size` bytes long. The kind then calls sides_read, and gives the plan its metrics. */
void *comparison_create(size_t size, const struct report_ops *ops);
/* For its ops to call. */
void comparison_deinit(struct comparison *comparison);
/* For its ops. Reads each run apart. */
bool comparison_read(struct report *report, const struct context *context, const string_list *paths,
		     struct error *err);
/* After that. Fails if the query of a run has. */
bool comparison_conclude(struct comparison *comparison, struct error *err);

static inline struct warnings *comparison_warnings(const struct comparison *comparison)
{
	return (struct warnings *)&comparison->report.query.result.warnings;
}

/* The table that the ids of rows and stacks refer to. */
static inline struct frame_table *comparison_names(const struct comparison *comparison)
{
	return comparison->plan.grouping.stable;
}

/* Of the head's first run. */
const struct event_slot *comparison_event(const struct comparison *comparison);
/* Whether there is a base, and the costs of all runs are in one unit. */
bool comparison_can_subtract(const struct comparison *comparison);
/* An ERROR_NO_MATCH unless the metric has matched a sample of some run. */
bool comparison_check_match(struct comparison *comparison, size_t metric, struct error *err);

/* These take a side that has runs. The empty row is all that the metric has matched. */
struct estimate side_cost(const struct side *side, size_t metric, struct row_key row,
			  enum row_measure measure);
struct estimate side_share(const struct side *side, size_t metric, struct row_key row);
/* Over all runs, and without blocks. */
struct sums side_sums(const struct side *side, size_t metric, struct row_key row,
		      enum row_measure measure);
/* All that was selected, over all runs. */
struct cost side_total(const struct side *side);
/* What turns a weight over all runs into a cost: of one run, and for each unit of work. */
double side_scale(const struct side *side);
