/*
 * The samples of indexed blocks in the order of the file, with each wait where it ends. That is
 * simpleperf's order. Only for a recording that is read by position.
 */
#pragma once

#include "ingest/block_reader.h"
#include "ingest/time_order.h"

/* The raw blocks, or the joined ones. Each kind is in order by itself. */
struct block_sequence {
	ARRAY(const struct block *) blocks;
	size_t opened;
	struct block_reader reader;
	struct raw_sample sample;
	bool has_sample; /* that is yet to be given out */
};

struct file_order {
	struct block_sequence raw;
	struct block_sequence joined;
};

/* Borrows the blocks. */
void file_order_init(struct file_order *order, const struct header *header,
		     struct block *const *blocks, size_t count);
void file_order_deinit(struct file_order *order);

/* As time_order_next. */
enum time_order_result file_order_next(struct file_order *order, struct raw_sample *sample,
				       struct error *err);
