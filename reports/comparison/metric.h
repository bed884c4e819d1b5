/* One question that is put to every run of a comparison: it sorts samples into a ledger's rows. */
#pragma once

#include "query/matcher.h"
#include "query/rules/layers.h"
#include "reports/comparison/metric_table.h"
#include "reports/comparison/stable_frames.h"

#define SELF_NAME "<self>"

enum probe_kind {
	PROBE_FUNCTIONS, /* the row [f] has the total cost of f, and [f, <self>] its own */
	PROBE_CALLEES,	 /* below the outermost match, as in `split` */
	PROBE_LEAVES,	 /* that match; without a pattern, all */
	PROBE_LAYERS,
};

/* Borrows everything. */
struct probe {
	enum probe_kind kind;
	const struct pattern *match;
	const struct pattern *thread; /* NULL for all */
	size_t depth;		      /* of callees */
	bool names_match;	      /* a row of callees starts with the function that matched */
	const struct layers *layers;
	enum layer_choice layer_choice;
	bool keeps_stacks; /* from the match down, for callees */
};

/* A probe at work on one worker. */
struct prober {
	const struct probe *probe;
	struct stabilizer *stabilizer;
	struct ledger ledger;

	uint32_t self_mark;
	struct matcher match;
	struct matcher thread;
	struct layer_finder layer_finder;
	ARRAY(uint32_t) layer_marks;
	ARRAY(struct function_rows) functions; /* by stable frame */
	uint64_t samples_seen;
	ARRAY(uint32_t) stack;
};

void prober_init(struct prober *prober, const struct probe *probe, struct stabilizer *stabilizer,
		 bool has_blocks);
void prober_deinit(struct prober *prober);
void prober_add(struct prober *prober, const struct sample *sample, unsigned block);
