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
	for (struct queue_chunk *spare; (spare = queue->spares); free(spare))
		queue->spares = spare->next;
	*queue = (struct record_queue){ 0 };
}

static struct queue_chunk *create_chunk(struct record_queue *queue, size_t capacity)
{
	struct queue_chunk *chunk = capacity == CHUNK_SIZE_LIMIT ? queue->spares : NULL;

	if (chunk)
		queue->spares = chunk->next;
	else
		chunk = mem_alloc(sizeof(*chunk) + capacity);
	*chunk = (struct queue_chunk){ .capacity = capacity };
	return chunk;
}

static void drop_chunk(struct record_queue *queue, struct queue_chunk *chunk)
{
	if (chunk && chunk->capacity == CHUNK_SIZE_LIMIT) {
		chunk->next = queue->spares;
		queue->spares = chunk;
	} else {
		free(chunk);
	}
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
		run->first = run->last = create_chunk(queue, size);
		heap_push(&queue->runs, (struct heap_entry){ .key = version,
							     .tie_break = queue->run_count++,
							     .item = run });
	} else if (run->last->capacity - run->last->filled < size) {
		size_t doubled = MIN(2 * run->last->capacity, (size_t)CHUNK_SIZE_LIMIT);

		/* Large items get a chunk each, which wastes none of it. */
		run->last->next =
			create_chunk(queue, size > doubled / 8 && doubled == CHUNK_SIZE_LIMIT ?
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
	const struct heap_entry *first = heap_first(&queue->runs, limit);

	if (!first)
		return NULL;

	struct queue_run *run = first->item;
	struct queue_chunk *chunk = run->first;
	struct queued_item *item = item_at(chunk, chunk->taken);

	chunk->taken += item->size;
	/* A round outgrows the CPU cache before it is taken. */
	if (chunk->taken + PREFETCH_BYTES < chunk->filled)
		prefetch_range((char *)item + PREFETCH_BYTES, item->size);
	if (chunk->taken == chunk->filled) {
		drop_chunk(queue, queue->spent);
		queue->spent = chunk;
		run->first = chunk->next;
	}
	if (run->first) {
		heap_postpone_first(&queue->runs, item_at(run->first, run->first->taken)->version);
		return item;
	}
	heap_pop(&queue->runs, limit, &(struct heap_entry){ 0 });
	if (run == queue->last_run)
		queue->last_run = NULL;
	free(run);
	return item;
}
