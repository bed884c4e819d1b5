/* The functions that cost more in a slow range than in a usual one. */
#pragma once

#include "query/ranges/range.h"
#include "reports/shared/tally_rows.h"

/* The slots of the tally, in which a sample counts once for each range that holds it. */
enum { SIDE_SLOW, SIDE_USUAL, SIDE_COUNT };

/* Weights are per range. */
struct contrast_row {
	const struct tally_row *function;
	double slow;
	double usual;
	double extra;
	double extra_self;
};

struct contrast {
	struct tally tally;
	uint64_t counts[SIDE_COUNT]; /* of ranges */
	struct cost costs[SIDE_COUNT];

	struct tally_rows functions;
	ARRAY(struct contrast_row) rows;
};

/* Fills in the last two from the rest. There are no rows unless both sides have ranges. */
void contrast_rank(struct contrast *contrast);
void contrast_deinit(struct contrast *contrast);

double contrast_per_range(const struct contrast *contrast, size_t side, struct cost cost);

/* How much of its cost in a slow range a usual one does not have. */
static inline double contrast_novelty(const struct contrast_row *row)
{
	return row->extra / row->slow;
}

/* A mere caller of the culprit has the same extra cost, but less of its cost is extra. */
static inline double contrast_score(const struct contrast_row *row)
{
	return row->extra * contrast_novelty(row);
}
