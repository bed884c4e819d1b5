/* A run of samples that one worker resolves by itself, and the store that holds its bytes. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/time_range.h"
#include "ingest/file_window.h"
#include "ingest/wait.h"

struct block {
	/* Holds the sample joiner's output, not records as the recorder wrote them. */
	bool is_joined;
	bool is_spilled;
	bool is_sparse; /* see file_window_move */
	int fd;		/* with offset, where the bytes are unless they are in memory */
	uint64_t offset;
	uint8_t *bytes;
	size_t size;

	uint64_t first_ordinal;
	/* The lowest version of its samples. Late samples are raised to it. */
	uint64_t version_floor;
	uint64_t last_version;
	struct time_range times; /* of its samples, and to the end of its waits */
};

/*
 * In a joined block, each is followed by a sample record and then by its deferred addresses. A wait
 * may have no record, and goes on with a struct joined_wait and the record of its waker.
 */
struct joined_sample {
	uint64_t version;
	uint64_t ordinal;
	uint64_t weight;
	uint32_t recorded_event; /* which gives the layout */
	uint32_t event;
	uint32_t record_size;
	uint32_t deferred_count;
};

struct joined_wait {
	struct wait wait;
	uint64_t start;
	int32_t pid;
	int32_t tid;
	int32_t cpu;
	uint32_t waker_size; /* 0 without a waker */
	uint32_t waker_event;
	uint64_t waker_version;
};

/*
 * Blocks of a plain file are only ranges of it. Those of a pipe or a compressed file are kept in
 * memory up to a budget, and past that in a scratch file.
 */
struct block_store {
	_Atomic size_t resident;
	int scratch;
	uint64_t scratch_size;

	/* Buffers of full blocks are pooled, or malloc would keep some in each thread's arena. */
	pthread_mutex_t lock;
	ARRAY(uint8_t *) spare_buffers;
};

void block_store_init(struct block_store *store);
void block_store_deinit(struct block_store *store);

/* Gives the block a copy of the bytes. Only the scanner may call it. */
bool block_store_keep(struct block_store *store, struct block *block, const struct buffer *bytes,
		      struct error *err);
/* Frees the block and its bytes. Safe from any thread. */
void block_store_drop(struct block_store *store, struct block *block);
