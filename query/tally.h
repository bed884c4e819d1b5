/* Self and total cost by function, binary, thread and so on: the projection behind `top`. */
#pragma once

#include "base/interner.h"
#include "profile/sample.h"
#include "symbolize/frame_table.h"

enum tally_by { BY_FUNCTION, BY_BINARY, BY_THREAD, BY_PROCESS, BY_FILE, BY_LINE };

struct tally_cost {
	struct cost self;
	struct cost total;
	uint64_t last_sample; /* so that recursion counts a sample once */
};

/* Start with { frames, by, slots }. Not thread-safe: each worker has one, and they are merged. */
struct tally {
	const struct frame_table *frames;
	enum tally_by by;
	size_t slots; /* the query's events */

	struct interner keys;
	ARRAY(uint32_t) examples;	/* by row: one of its frames */
	ARRAY(struct tally_cost) costs; /* by row, then slot */
	ARRAY(uint32_t) row_plus_one;	/* by frame id */
	uint64_t samples_seen;
	struct cost sum; /* of all slots */
};

void tally_deinit(struct tally *tally);
void tally_add(struct tally *tally, const struct sample *sample);
void tally_merge(struct tally *into, const struct tally *from);

static inline const struct tally_cost *tally_cost(const struct tally *tally, size_t row,
						  size_t slot)
{
	return &tally->costs.items[row * tally->slots + slot];
}
