/*
 * Deals the samples of indexed blocks to any number of threads, in batches that follow each other
 * in time. Only those blocks are open that overlap.
 */
#pragma once

#include "base/heap.h"
#include "ingest/block_reader.h"

struct sorted_block;

struct dealt_sample {
	const struct sorted_block *block;
	struct block_position position;
};

/* A zeroed one is empty. */
struct time_batch {
	size_t number; /* counts from 0 */
	ARRAY(struct dealt_sample) samples;
	struct sorted_block *ended; /* whose last sample is the batch's last; or NULL */
	struct block_reader reader; /* borrows the bytes of one block after another */
};

struct time_order {
	pthread_mutex_t lock;
	const struct header *header;
	ARRAY(const struct block *) blocks; /* by first time */
	size_t opened;
	struct heap open_blocks; /* by their next samples */
	size_t batches_dealt;
	bool has_failed;
	uint64_t malformed;

	/* For time_order_next. */
	struct time_batch batch;
	size_t next_in_batch;
};

/* Covers those of the blocks that overlap the range. They are borrowed. */
void time_order_init(struct time_order *order, const struct header *header,
		     struct block *const *blocks, size_t count, struct time_range range);
void time_order_deinit(struct time_order *order);

/* Gives the next batch, which is empty at the end. Equal times keep the order of the file. */
bool time_order_deal(struct time_order *order, struct time_batch *batch, struct error *err);

/* The sample holds until the next call. */
bool time_batch_read(struct time_batch *batch, size_t index, struct raw_sample *sample,
		     struct error *err);
/*
 * For a batch that is not empty, once it and all earlier ones have been read. Gives the size of the
 * block that it has ended, or 0.
 */
size_t time_batch_finish(struct time_batch *batch);

enum time_order_result { TIME_ORDER_SAMPLE, TIME_ORDER_END, TIME_ORDER_FAILED };

/* In place of those three, for one thread. The sample holds until the next call. */
enum time_order_result time_order_next(struct time_order *order, struct raw_sample *sample,
				       struct error *err);
