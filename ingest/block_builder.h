/*
 * Gathers the scanner's samples into blocks, and holds each block until the process model is final
 * for all of its samples.
 */
#pragma once

#include "base/heap.h"
#include "ingest/block.h"
#include "ingest/record.h"

struct open_block {
	struct block block; /* empty while its size is 0 */
	struct buffer copied;
};

struct block_builder {
	struct block_store *store;
	struct error *err;
	bool failed;
	size_t size_limit;
	bool is_sparse; /* see file_window_move */
	uint64_t version_floor;

	struct open_block raw;
	uint64_t raw_must_start_before;
	struct open_block joined;
	struct heap held; /* by last version */
	uint64_t closed_count;
};

void block_builder_init(struct block_builder *builder, struct block_store *store,
			struct error *err);
void block_builder_deinit(struct block_builder *builder);

/* What a block must know of each sample. */
struct sample_stamp {
	uint64_t time;
	uint64_t version;
	uint64_t ordinal;
};

void block_builder_start_range(struct block_builder *builder, int fd, uint64_t offset,
			       uint64_t ordinal);

static inline void block_note_stamp(struct block *block, struct sample_stamp stamp)
{
	time_range_include(&block->times, stamp.time);
	block->last_version = MAX(block->last_version, stamp.version);
}

/*
 * A sample that stays where it is in a plain file. The block includes any records between samples.
 */
static inline void block_builder_add_range(struct block_builder *builder, int fd, uint64_t offset,
					   size_t size, struct sample_stamp stamp)
{
	struct block *block = &builder->raw.block;

	if (offset >= builder->raw_must_start_before)
		block_builder_start_range(builder, fd, offset, stamp.ordinal);
	block->size = offset + size - block->offset;
	block_note_stamp(block, stamp);
}

void block_builder_add_copy(struct block_builder *builder, const struct record *record,
			    struct sample_stamp stamp);

/* What a joined block holds of one sample. The last four may be NULL. */
struct joined_parts {
	const struct joined_sample *sample;
	uint64_t time;
	const uint8_t *record;
	const uint8_t *deferred;
	const struct joined_wait *wait;
	const uint8_t *waker_record;
};

void block_builder_add_joined(struct block_builder *builder, const struct joined_parts *parts);

/* Ends the open blocks, at the end of a round and before payload that is not made of records. */
void block_builder_cut(struct block_builder *builder);
/* A closed block with no version above `sealed`, which is now the caller's; else NULL. */
struct block *block_builder_release(struct block_builder *builder, uint64_t sealed);
/* The lowest version_floor of the blocks that the builder holds or will make. */
uint64_t block_builder_oldest_floor(const struct block_builder *builder);
