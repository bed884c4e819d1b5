/* The samples of indexed blocks in order of time, with only those blocks open that overlap. */
#pragma once

#include "base/heap.h"
#include "ingest/block_reader.h"

struct time_order {
	const struct header *header;
	ARRAY(const struct block *) blocks; /* by first time */
	size_t opened;
	struct heap runs;
	struct sorted_run *current;
	uint64_t malformed;
	uint64_t bytes_done;
};

/* Covers those of the blocks that overlap the range. They are borrowed. */
void time_order_init(struct time_order *order, const struct header *header,
		     struct block *const *blocks, size_t count, struct time_range range);
void time_order_deinit(struct time_order *order);

enum time_order_result { TIME_ORDER_SAMPLE, TIME_ORDER_END, TIME_ORDER_FAILED };

/* Equal times keep the order of the file. The sample holds until the next call. */
enum time_order_result time_order_next(struct time_order *order, struct raw_sample *sample,
				       struct error *err);
