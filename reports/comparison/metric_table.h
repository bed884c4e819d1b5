/* What one probe has found in one run: sums by row, where a row is a path of stable frames. */
#pragma once

#include "query/paths.h"
#include "query/statistics/sums.h"

/* Not thread-safe: each worker has one, and they are merged. */
struct ledger {
	struct sums whole;   /* all that the probe has looked at */
	struct sums matched; /* what its pattern has taken of that */
	struct interner rows;
	ARRAY(struct sums) sums; /* by row */
	/* If asked for: the thread or layer (or FRAME_NONE), and then the frames, root first. */
	struct paths stacks;
	struct arena blocks;
};

void ledger_init(struct ledger *ledger, bool has_blocks);
void ledger_deinit(struct ledger *ledger);

/* The row's index. It is made if there is none. */
uint32_t ledger_row(struct ledger *ledger, const uint32_t *ids, size_t length);
/* Zeros for a row that this run does not have, and `matched` for the empty path. */
const struct sums *ledger_find(const struct ledger *ledger, struct path row);
/* Leaves `from` fit only to be deinitialized. */
void ledger_merge(struct ledger *into, struct ledger *from);
