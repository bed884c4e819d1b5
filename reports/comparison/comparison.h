/* Two sides of runs, all measured with the same metrics: what `diff`, `gate` and `trend` use. */
#pragma once

#include "query/statistics/contrast.h"
#include "reports/comparison/run.h"
#include "reports/report.h"

enum side_name { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

struct side {
	string_list paths;
	ARRAY(struct run *) runs; /* only a gate's base may have none */
	double per;		  /* units of work in a run; 0 when not given */
	bool is_per_range;	  /* instead, each run has as many as it has ranges */
};

/* The reports of comparisons begin with it. Its query says what is asked of each run. */
struct comparison {
	struct report report;
	struct run_plan plan;
	struct side sides[SIDE_COUNT];
	struct settings base_settings; /* from each --base-X, as if it were --X */
	bool is_paired;		       /* the nth run of each side were recorded together */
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
/*
 * Reads one more file into a side. A run that `may_stay_alone` there is also measured by time
 * blocks. `title` stands for the path in all that is shown, unless it is NULL.
 */
bool comparison_add_file(struct comparison *comparison, enum side_name name,
			 const struct context *context, const char *path, const char *title,
			 bool may_stay_alone, struct error *err);
/*
 * Once, when the first runs are in. If the builds may differ in what they inline, it drops all runs
 * and returns true. Those that are added from then on have the inlined calls that matter.
 */
bool comparison_restart_for_inlining(struct comparison *comparison);
/* After those, and again when runs have been added. Fails if the query of a run has. */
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

/* The context's, but for those that the base has of its own. */
struct symbol_options comparison_symbols(const struct comparison *comparison, enum side_name name,
					 const struct context *context);
/* Of the head's first run. */
const struct event_slot *comparison_event(const struct comparison *comparison);
/* Whether there is a base, and the costs of all runs are in one unit. */
bool comparison_can_subtract(const struct comparison *comparison);
/* An ERROR_NO_MATCH unless the metric has matched a sample of some run. */
bool comparison_check_match(struct comparison *comparison, size_t metric, struct error *err);
