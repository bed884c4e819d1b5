/* The functions that cost more in a slow range than in a usual one. */
#pragma once

#include "query/frame_grouping.h"
#include "query/ranges/range.h"
#include "reports/shared/frame_rows.h"

enum { SIDE_SLOW, SIDE_USUAL, SIDE_COUNT };

/*
 * The slots of the table, in which a sample counts once for each range that holds it. One for each
 * side has all running time, and the waits of the thread that ends the range. The waits of other
 * threads follow: in slow ranges those that it may have waited for, and in usual ones their sleep.
 */
enum { SLOT_AWAITED = SIDE_COUNT, SLOT_USUAL_SLEEP, SLOT_COUNT };

/* Weights are per range. */
struct excess_row {
	const struct frame_row *function;
	double slow;
	double usual;
	double extra;
	double extra_self;
	double extra_waiting;
	double score;	  /* by which rows rank */
	uint64_t samples; /* in slow ranges */
};

struct slow_excess {
	struct frame_grouping grouping;
	struct row_table table;
	uint64_t counts[SIDE_COUNT]; /* of ranges */
	struct cost costs[SIDE_COUNT];
	uint64_t durations[SIDE_COUNT];

	struct frame_rows functions;
	ARRAY(struct excess_row) rows;
};

/* Fills in the last two from the rest. There are no rows unless both sides have ranges. */
void excess_rank(struct slow_excess *excess, const struct frame_table *frames);
void excess_deinit(struct slow_excess *excess);

double excess_per_range(const struct slow_excess *excess, size_t side, uint64_t sum);

/* How much more a slow range has than a usual one, given the sums over each side. */
double excess_between(const struct slow_excess *excess, uint64_t slow, uint64_t usual);

/* How much of its cost in a slow range a usual one does not have. */
static inline double excess_novelty(const struct excess_row *row)
{
	return row->extra / row->slow;
}
