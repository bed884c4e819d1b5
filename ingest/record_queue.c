#include "ingest/record_queue.h"

#include "base/numbers.h"
#include "base/prefetch.h"

/* A run's chunks double in size, since input in no order makes as many runs as items. */
enum { CHUNK_SIZE_LIMIT = 64 << 10, PREFETCH_BYTES = 1024 };

struct queue_chunk {
	struct queue_chunk *next;
	size_t capacity;
	size_t filled;
	size_t taken;
	uint64_t words[];
};

struct queue_run {
	struct queue_chunk *first;
	struct queue_chunk *last;
	uint64_t last_version;
};

void record_queue_deinit(struct record_queue *queue)
{
	heap_deinit(&queue->runs);
	free(queue->spent);
	*queue = (struct record_queue){ 0 };
}

static struct queue_chunk *create_chunk(size_t capacity)
{
	struct queue_chunk *chunk = mem_alloc(sizeof(*chunk) + capacity);

	*chunk = (struct queue_chunk){ .capacity = capacity };
	return chunk;
}

static struct queued_item *item_at(struct queue_chunk *chunk, size_t offset)
{
	return (struct queued_item *)((char *)chunk->words + offset);
}

void *record_queue_push(struct record_queue *queue, uint64_t version, uint32_t kind, size_t size)
{
	struct queue_run *run = queue->last_run;

	size = roundup(sizeof(struct queued_item) + size, sizeof(uint64_t));
	if (!run || version < run->last_version) {
		run = queue->last_run = mem_alloc(sizeof(*run));
		run->first = run->last = create_chunk(size);
		heap_push(&queue->runs, (struct heap_entry){ .key = version,
							     .tie_break = queue->run_count++,
							     .item = run });
	} else if (run->last->capacity - run->last->filled < size) {
		size_t doubled = MIN(2 * run->last->capacity, (size_t)CHUNK_SIZE_LIMIT);

		/* Large items get a chunk each, which wastes none of it. */
		run->last->next = create_chunk(size > doubled / 8 && doubled == CHUNK_SIZE_LIMIT ?
						       size :
						       MAX(size, doubled));
		run->last = run->last->next;
	}

	struct queued_item *item = item_at(run->last, run->last->filled);
	*item = (struct queued_item){ .version = version, .kind = kind, .size = (uint32_t)size };
	run->last->filled += size;
	run->last_version = version;
	return item + 1;
}

struct queued_item *record_queue_pop(struct record_queue *queue, uint64_t limit)
{
	struct heap_entry entry;

	if (!heap_pop(&queue->runs, limit, &entry))
		return NULL;

	struct queue_run *run = entry.item;
	struct queue_chunk *chunk = run->first;
	struct queued_item *item = item_at(chunk, chunk->taken);

	chunk->taken += item->size;
	/* A round outgrows the CPU cache before it is taken. */
	prefetch(item_at(chunk, MIN(chunk->taken + PREFETCH_BYTES, chunk->filled)));
	if (chunk->taken == chunk->filled) {
		free(queue->spent);
		queue->spent = chunk;
		run->first = chunk->next;
	}
	if (run->first) {
		entry.key = item_at(run->first, run->first->taken)->version;
		heap_push(&queue->runs, entry);
		return item;
	}
	if (run == queue->last_run)
		queue->last_run = NULL;
	free(run);
	return item;
}
