/* Two sides of runs, all measured with the same metrics: what `diff` and `gate` start from. */
#pragma once

#include "query/statistics/contrast.h"
#include "reports/comparison/run.h"

enum side_name { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

struct side {
	ARRAY(struct run *) runs; /* only a gate's base may have none */
	double per;		  /* units of work in a run; 0 when not given */
};

struct comparison {
	const struct metric *metrics; /* borrowed */
	size_t metric_count;
	struct frame_table *frames; /* of the samples */
	struct frame_table *stable; /* of the rows */
	struct side sides[SIDE_COUNT];
	double alpha;	       /* 0.05 for a confidence of 95% */
	bool keeps_parameters; /* text does not shorten names */

	/* Known once it is concluded. */
	struct warnings doubts;	     /* why costs cannot be compared between the sides */
	struct warnings head_doubts; /* those that hold for the head alone, too */
	struct warnings warnings;    /* all, doubts included */
};

/* Borrows the naming. The caller then sets the metrics, `alpha` and each side's `per`. */
void comparison_init(struct comparison *comparison, const struct naming *naming);
void comparison_deinit(struct comparison *comparison);

/* Adds a side's runs, whose queries the caller gives to the engine. Borrows the paths. */
void comparison_add_runs(struct comparison *comparison, enum side_name side,
			 const string_list *paths);
/* After all runs have been read. Fails if the query of one has. */
bool comparison_conclude(struct comparison *comparison, struct error *err);

/* Of the head's first run. */
const struct event_slot *comparison_event(const struct comparison *comparison);
/* Whether there is a base, and the costs of all runs are in one unit. */
bool comparison_can_subtract(const struct comparison *comparison);
/* An ERROR_NO_MATCH unless the metric has matched a sample of some run. */
bool comparison_check_match(struct comparison *comparison, size_t metric, struct error *err);

/* These take a side that has runs. The empty row is all that the metric has matched. */
struct estimate side_cost(const struct side *side, size_t metric, struct path row);
struct estimate side_share(const struct side *side, size_t metric, struct path row);
/* Over all runs, and without blocks. */
struct sums side_sums(const struct side *side, size_t metric, struct path row);
/* All that was selected, over all runs. */
struct cost side_total(const struct side *side);
/* What turns a weight over all runs into a cost: of one run, and for each unit of work. */
double side_scale(const struct side *side);
