#include "ingest/time_order.h"

#include "base/job.h"
#include "base/lock.h"

/* What a report makes of a batch should stay in the CPU's cache until its turn comes. */
enum { BATCH_SAMPLES = 256, EVENT_BITS = 17 };
_Static_assert(EVENTS_LIMIT < 1 << EVENT_BITS, "an event's index must fit beside the ordinal");

struct sample_position {
	uint64_t time;
	uint64_t tie_break;
	struct block_position position;
};

struct sorted_block {
	struct block_reader reader;
	ARRAY(struct sample_position) samples;
	size_t next;
};

static int compare_first_times(const void *left, const void *right)
{
	const struct block *const *a = left;
	const struct block *const *b = right;
	return COMPARE((*a)->times.from, (*b)->times.from);
}

void time_order_init(struct time_order *order, const struct header *header,
		     struct block *const *blocks, size_t count, struct time_range range)
{
	*order = (struct time_order){ .lock = PTHREAD_MUTEX_INITIALIZER, .header = header };
	for (size_t i = 0; i < count; i++)
		if (time_ranges_meet(blocks[i]->times, range))
			array_push(&order->blocks, blocks[i]);
	array_sort(&order->blocks, compare_first_times);
}

static void close_block(struct sorted_block *block)
{
	block_reader_deinit(&block->reader);
	array_free(&block->samples);
	free(block);
}

void time_order_deinit(struct time_order *order)
{
	array_for_each (entry, &order->open_blocks.entries)
		close_block(entry->item);
	heap_deinit(&order->open_blocks);
	time_batch_finish(&order->batch);
	array_free(&order->batch.samples);
	array_free(&order->blocks);
}

static bool precedes(const struct sample_position *a, const struct sample_position *b)
{
	return a->time != b->time ? a->time < b->time : a->tie_break < b->tie_break;
}

static size_t end_of_ascent(const struct sample_position *samples, size_t at, size_t count)
{
	while (++at < count && !precedes(&samples[at], &samples[at - 1]))
		;
	return MIN(at, count);
}

/* Merges each two neighboring ascents into one. */
static void merge_ascents(struct sample_position *into, const struct sample_position *from,
			  size_t count)
{
	for (size_t at = 0; at < count;) {
		size_t middle = end_of_ascent(from, at, count);
		size_t end = end_of_ascent(from, middle, count);

		for (size_t left = at, right = middle; at < end; at++) {
			bool takes_right = left == middle ||
					   (right < end && precedes(&from[right], &from[left]));

			into[at] = from[takes_right ? right++ : left++];
		}
	}
}

/* A block has a few long stretches from each CPU's buffer, so this beats qsort by far. */
static void sort_samples(struct sorted_block *block)
{
	size_t count = block->samples.count;

	while (end_of_ascent(block->samples.items, 0, count) < count) {
		struct sample_position *merged = mem_resize(NULL, count, sizeof(*merged));

		merge_ascents(merged, block->samples.items, count);
		free(block->samples.items);
		block->samples.items = merged;
		block->samples.capacity = count;
	}
}

static void queue_block(struct time_order *order, struct sorted_block *block)
{
	const struct sample_position *next = &block->samples.items[block->next];

	heap_push(&order->open_blocks, (struct heap_entry){ .key = next->time,
							    .tie_break = next->tie_break,
							    .item = block });
}

static bool open_block(struct time_order *order, const struct block *bytes, struct error *err)
{
	struct sorted_block *block = mem_zeroed(1, sizeof(*block));

	block->reader.header = order->header;

	bool ok = job_goes_on(err) && block_reader_open(&block->reader, bytes, err);
	for (struct raw_sample sample; ok && block_reader_next(&block->reader, &sample);)
		array_push(&block->samples,
			   (struct sample_position){ .time = sample.time,
						     .tie_break = sample.ordinal << EVENT_BITS |
								  sample.event->index,
						     .position = block->reader.last });
	order->malformed += block->reader.malformed;
	sort_samples(block);
	if (block->samples.count)
		queue_block(order, block);
	else
		close_block(block);
	return ok;
}

/* A block that is still closed may hold something earlier than all that is open. */
static bool open_due_blocks(struct time_order *order, struct error *err)
{
	while (order->opened < order->blocks.count) {
		const struct block *block = order->blocks.items[order->opened];

		if (order->open_blocks.entries.count &&
		    order->open_blocks.entries.items[0].key < block->times.from)
			break;
		order->opened++;
		if (!open_block(order, block, err))
			return false;
	}
	return true;
}

bool time_order_deal(struct time_order *order, struct time_batch *batch, struct error *err)
{
	LOCK_UNTIL_RETURN(&order->lock);
	struct heap_entry first;

	batch->samples.count = 0;
	batch->reader.header = order->header;
	while (!order->has_failed && !batch->ended && batch->samples.count < BATCH_SAMPLES) {
		if (!open_due_blocks(order, err)) {
			order->has_failed = true;
			return false;
		}
		if (!heap_pop(&order->open_blocks, UINT64_MAX, &first))
			break;

		struct sorted_block *block = first.item;
		array_push(&batch->samples,
			   (struct dealt_sample){
				   .block = block,
				   .position = block->samples.items[block->next++].position });
		if (block->next < block->samples.count)
			queue_block(order, block);
		else
			batch->ended = block;
	}
	if (batch->samples.count)
		batch->number = order->batches_dealt++;
	return true;
}

bool time_batch_read(struct time_batch *batch, size_t index, struct raw_sample *sample,
		     struct error *err)
{
	const struct dealt_sample *dealt = &batch->samples.items[index];

	batch->reader.block = dealt->block->reader.block;
	batch->reader.bytes = dealt->block->reader.bytes;
	return block_reader_read_at(&batch->reader, dealt->position, sample, err);
}

size_t time_batch_finish(struct time_batch *batch)
{
	size_t size = batch->ended ? batch->ended->reader.block->size : 0;

	if (batch->ended)
		close_block(batch->ended);
	batch->ended = NULL;
	return size;
}

enum time_order_result time_order_next(struct time_order *order, struct raw_sample *sample,
				       struct error *err)
{
	struct time_batch *batch = &order->batch;

	if (order->next_in_batch == batch->samples.count) {
		time_batch_finish(batch);
		order->next_in_batch = 0;
		if (!time_order_deal(order, batch, err)) {
			batch->samples.count = 0;
			return TIME_ORDER_FAILED;
		}
		if (!batch->samples.count)
			return TIME_ORDER_END;
	}
	return time_batch_read(batch, order->next_in_batch++, sample, err) ? TIME_ORDER_SAMPLE :
									     TIME_ORDER_FAILED;
}
