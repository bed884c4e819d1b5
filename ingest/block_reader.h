/* Walks the samples of a block. Each thread has its own. */
#pragma once

#include "ingest/block.h"
#include "ingest/file_window.h"
#include "ingest/header.h"
#include "ingest/raw_sample.h"

/* Where a sample is in its block. */
struct block_position {
	size_t offset;
	uint64_t ordinal;
};

/* Start with { .header = header }. */
struct block_reader {
	const struct header *header;
	bool skips_scheduler; /* the samples of switches and wakeups, but not their waits */
	const struct block *block;
	const uint8_t *bytes;
	struct block_position next;
	struct block_position last; /* of the sample that was last returned */
	struct joined_wait wait;    /* of that sample */
	struct file_window window;
	uint64_t malformed; /* samples that were passed over */
};

void block_reader_deinit(struct block_reader *reader);

bool block_reader_open(struct block_reader *reader, const struct block *block, struct error *err);
/* The sample points into the block, and holds until the next call. */
bool block_reader_next(struct block_reader *reader, struct raw_sample *sample);
/* Reads a sample again, from where a reader has found it before. */
bool block_reader_read_at(struct block_reader *reader, struct block_position position,
			  struct raw_sample *sample, struct error *err);

/* Of a wait that a reader has given: the sample in which it was woken. False if there is none. */
bool raw_sample_waker(const struct header *header, const struct raw_sample *wait,
		      struct raw_sample *waker);
