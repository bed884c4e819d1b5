/* One question that is put to every run of a comparison: it sorts samples into a metric_table's
 * rows. */
#pragma once

#include "query/matcher.h"
#include "query/rules/layers.h"
#include "reports/comparison/metric_table.h"
#include "reports/comparison/stable_frames.h"

#define SELF_NAME "<self>"

enum metric_kind {
	METRIC_FUNCTIONS, /* the row [f] has the total cost of f, and [f, <self>] its own */
	METRIC_CALLEES,	  /* below the outermost match, as in `split` */
	METRIC_LEAVES,	  /* that match; without a pattern, all */
	METRIC_LAYERS,
};

/* Borrows everything. */
struct metric {
	enum metric_kind kind;
	const struct pattern *match;
	const struct pattern *thread; /* NULL for all */
	size_t depth;		      /* of callees */
	bool names_match;	      /* a row of callees starts with the function that matched */
	const struct layers *layers;
	enum layer_choice layer_choice;
	bool keeps_stacks; /* from the match down, for callees */
};

/* A metric at work on one worker. */
struct prober {
	const struct metric *metric;
	struct stabilizer *stabilizer;
	struct metric_table metric_table;

	uint32_t self_mark;
	struct matcher match;
	struct matcher thread;
	struct layer_finder layer_finder;
	ARRAY(uint32_t) layer_marks;
	ARRAY(struct function_rows) functions; /* by stable frame */
	uint64_t samples_seen;
	ARRAY(uint32_t) stack;
};

void prober_init(struct prober *prober, const struct metric *metric, struct stabilizer *stabilizer,
		 bool has_blocks);
void prober_deinit(struct prober *prober);
void prober_add(struct prober *prober, const struct sample *sample, unsigned block);
