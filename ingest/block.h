/* A run of samples that one worker resolves by itself, and the place where its bytes wait. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/time_range.h"

/* Copies are smaller than ranges, so that they are still in the cache when a worker comes. */
enum { COPIED_BLOCK_SIZE = 256 << 10 };

struct block {
	/* Settled samples rather than records as the recorder wrote them. */
	bool is_settled;
	bool is_spilled;
	int fd; /* with offset, where the bytes are unless they are in memory */
	uint64_t offset;
	uint8_t *bytes;
	size_t size;

	uint64_t first_ordinal;
	/* Only a held sample is older. One that came too late for its time counts as this version.
	 */
	uint64_t version_floor;
	uint64_t last_version;
	struct time_range times;
};

/* In a settled block, each is followed by a sample record and then by its deferred addresses. */
struct settled_sample {
	uint64_t version;
	uint64_t ordinal;
	uint64_t weight;
	uint32_t recorded_event; /* which gives the layout */
	uint32_t event;
	uint32_t record_size;
	uint32_t deferred_count;
};

/*
 * Blocks of a plain file are only ranges of it. Those of a pipe or a compressed file are kept in
 * memory up to a budget, and past that in a scratch file.
 */
struct block_store {
	_Atomic size_t resident;
	int scratch;
	uint64_t scratch_size;

	/* Rooms of full blocks are used again: malloc would keep a budget's worth for each thread.
	 */
	pthread_mutex_t lock;
	ARRAY(uint8_t *) spare_rooms;
};

void block_store_init(struct block_store *store);
void block_store_deinit(struct block_store *store);

/* Gives the block a copy of the bytes. For the scanner alone. */
bool block_store_keep(struct block_store *store, struct block *block, const struct buffer *bytes,
		      struct error *err);
/* Frees the block and its bytes. Safe from any thread. */
void block_store_drop(struct block_store *store, struct block *block);
