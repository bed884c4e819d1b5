#include "ingest/block_builder.h"

void block_builder_init(struct block_builder *builder, struct block_store *store, struct error *err)
{
	const char *forced = getenv("PERFSIFT_BLOCK_SIZE");
	size_t limit = forced ? strtoul(forced, NULL, 10) : 0;

	*builder = (struct block_builder){
		.store = store,
		.err = err,
		.size_limit = limit ? limit : SIZE_MAX,
	};
}

void block_builder_deinit(struct block_builder *builder)
{
	for (struct block *block; (block = block_builder_release(builder, UINT64_MAX));)
		block_store_drop(builder->store, block);
	heap_deinit(&builder->held);
	buffer_deinit(&builder->raw.copied);
	buffer_deinit(&builder->joined.copied);
}

static void close_block(struct block_builder *builder, struct open_block *open)
{
	if (open == &builder->raw)
		builder->raw_must_start_before = 0;
	if (!open->block.size)
		return;

	struct block *block = mem_copy(&open->block, sizeof(*block));
	if (open->copied.size && !builder->failed)
		builder->failed =
			!block_store_keep(builder->store, block, &open->copied, builder->err);
	if (builder->failed)
		free(block);
	else
		heap_push(&builder->held, (struct heap_entry){ .key = block->last_version,
							       .tie_break = builder->closed_count++,
							       .item = block });
	open->block.size = open->copied.size = 0;
}

static void restart(struct block_builder *builder, struct open_block *open, uint64_t ordinal)
{
	close_block(builder, open);
	open->block = (struct block){
		.is_joined = open == &builder->joined,
		.first_ordinal = ordinal,
		.version_floor = builder->version_floor,
		.times = TIME_RANGE_EMPTY,
	};
}

void block_builder_start_range(struct block_builder *builder, int fd, uint64_t offset,
			       uint64_t ordinal)
{
	restart(builder, &builder->raw, ordinal);
	builder->raw.block.fd = fd;
	builder->raw.block.offset = offset;
	builder->raw.block.is_sparse = builder->is_sparse;

	/* Cut where a reader's window would have to move anyway. */
	size_t stride =
		MIN(builder->size_limit, builder->is_sparse ? MAPPED_STRIDE : COPIED_STRIDE);
	builder->raw_must_start_before = (offset / stride + 1) * stride;
}

static void copy_into(struct block_builder *builder, struct open_block *open, const void *bytes,
		      size_t size, struct sample_stamp stamp)
{
	if (!open->copied.size ||
	    open->copied.size >= MIN(builder->size_limit, (size_t)COPIED_STRIDE))
		restart(builder, open, stamp.ordinal);
	buffer_append(&open->copied, bytes, size);
	open->block.size = open->copied.size;
	block_note_stamp(&open->block, stamp);
}

void block_builder_add_copy(struct block_builder *builder, const struct record *record,
			    struct sample_stamp stamp)
{
	copy_into(builder, &builder->raw, record->bytes, record->size, stamp);
}

void block_builder_add_joined(struct block_builder *builder, const struct joined_parts *parts)
{
	const struct joined_sample *sample = parts->sample;
	const struct joined_wait *wait = parts->wait;
	struct open_block *open = &builder->joined;
	struct block *block = &open->block;

	copy_into(builder, open, sample, sizeof(*sample),
		  (struct sample_stamp){ .time = parts->time,
					 .version = sample->version,
					 .ordinal = sample->ordinal });
	buffer_append(&open->copied, parts->record, sample->record_size);
	buffer_append(&open->copied, parts->deferred, sample->deferred_count * sizeof(uint64_t));
	block->version_floor = MIN(block->version_floor, sample->version);
	if (!wait)
		return;
	buffer_append(&open->copied, wait, sizeof(*wait));
	buffer_append(&open->copied, parts->waker_record, wait->waker_size);
	time_range_join(&block->times, wait_extent(wait->start, wait->wait.length));
	if (wait->waker_size)
		block->version_floor = MIN(block->version_floor, wait->waker_version);
}

void block_builder_cut(struct block_builder *builder)
{
	close_block(builder, &builder->raw);
	close_block(builder, &builder->joined);
}

struct block *block_builder_release(struct block_builder *builder, uint64_t sealed)
{
	struct heap_entry entry;
	return heap_pop(&builder->held, sealed, &entry) ? entry.item : NULL;
}

uint64_t block_builder_oldest_floor(const struct block_builder *builder)
{
	uint64_t floor = builder->version_floor;

	if (builder->raw.block.size)
		floor = MIN(floor, builder->raw.block.version_floor);
	if (builder->joined.block.size)
		floor = MIN(floor, builder->joined.block.version_floor);
	array_for_each (entry, &builder->held.entries)
		floor = MIN(floor, ((const struct block *)entry->item)->version_floor);
	return floor;
}
