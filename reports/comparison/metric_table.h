/* What one metric has found in one run: sums by row, where a row is a path of stable frames. */
#pragma once

#include "query/paths.h"
#include "query/statistics/sums.h"

/* Not thread-safe: each worker has one, and they are merged. */
struct metric_table {
	struct sums whole;   /* all that the metric has looked at */
	struct sums matched; /* what its pattern has taken of that */
	struct interner rows;
	ARRAY(struct sums) sums; /* by row */
	/* If asked for: the thread or layer (or FRAME_NONE), and then the frames, root first. */
	struct paths stacks;
	struct arena blocks;
};

void metric_table_init(struct metric_table *metric_table, bool has_blocks);
void metric_table_deinit(struct metric_table *metric_table);

/* The row's index. It is made if there is none. */
uint32_t metric_table_row(struct metric_table *metric_table, const uint32_t *ids, size_t length);
/* Zeros for a row that this run does not have, and `matched` for the empty path. */
const struct sums *metric_table_find(const struct metric_table *metric_table, struct path row);
/* Leaves `from` fit only to be deinitialized. */
void metric_table_merge(struct metric_table *into, struct metric_table *from);
