#include "ingest/time_order.h"

enum { EVENT_BITS = 17 };
_Static_assert(EVENTS_LIMIT < 1 << EVENT_BITS, "an event's index must fit beside the ordinal");

struct sample_position {
	uint64_t time;
	uint64_t tie_break;
	struct block_position position;
};

/* One open block. */
struct sorted_run {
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

static int compare_samples(const void *left, const void *right)
{
	const struct sample_position *a = left;
	const struct sample_position *b = right;
	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	return a->tie_break != b->tie_break ? COMPARE(a->tie_break, b->tie_break) :
					      COMPARE(a->position.offset, b->position.offset);
}

void time_order_init(struct time_order *order, const struct header *header,
		     struct block *const *blocks, size_t count, struct time_range range)
{
	*order = (struct time_order){ .header = header };
	for (size_t i = 0; i < count; i++)
		if (time_ranges_meet(blocks[i]->times, range))
			array_push(&order->blocks, blocks[i]);
	array_sort(&order->blocks, compare_first_times);
}

static void destroy_run(struct sorted_run *run)
{
	if (!run)
		return;
	block_reader_deinit(&run->reader);
	array_free(&run->samples);
	free(run);
}

void time_order_deinit(struct time_order *order)
{
	destroy_run(order->current);
	array_for_each (entry, &order->runs.entries)
		destroy_run(entry->item);
	heap_deinit(&order->runs);
	array_free(&order->blocks);
}

static void queue_or_close(struct time_order *order, struct sorted_run *run)
{
	if (run->next == run->samples.count) {
		order->bytes_done += run->reader.block->size;
		destroy_run(run);
		return;
	}

	const struct sample_position *next = &run->samples.items[run->next];
	heap_push(&order->runs, (struct heap_entry){ .key = next->time,
						     .tie_break = next->tie_break,
						     .item = run });
}

static bool open_run(struct time_order *order, const struct block *block, struct error *err)
{
	struct sorted_run *run = mem_zeroed(1, sizeof(*run));
	bool is_sorted = true;

	run->reader.header = order->header;
	if (!block_reader_open(&run->reader, block, err)) {
		destroy_run(run);
		return false;
	}
	for (struct raw_sample sample; block_reader_next(&run->reader, &sample);) {
		struct sample_position entry = { .time = sample.time,
						 .tie_break = sample.ordinal << EVENT_BITS |
							      sample.event->index,
						 .position = run->reader.last };
		is_sorted &= !run->samples.count ||
			     compare_samples(array_last(&run->samples), &entry) < 0;
		array_push(&run->samples, entry);
	}
	if (!is_sorted)
		array_sort(&run->samples, compare_samples);
	order->malformed += run->reader.malformed;
	queue_or_close(order, run);
	return true;
}

enum time_order_result time_order_next(struct time_order *order, struct raw_sample *sample,
				       struct error *err)
{
	struct heap_entry first;

	if (order->current)
		queue_or_close(order, order->current);
	order->current = NULL;

	/* A block that is still closed may hold something earlier than all that is open. */
	while (order->opened < order->blocks.count) {
		const struct block *block = order->blocks.items[order->opened];
		if (order->runs.entries.count &&
		    order->runs.entries.items[0].key < block->times.from)
			break;
		order->opened++;
		if (!open_run(order, block, err))
			return TIME_ORDER_FAILED;
	}
	if (!heap_pop(&order->runs, UINT64_MAX, &first))
		return TIME_ORDER_END;

	struct sorted_run *run = order->current = first.item;
	run->reader.next = run->samples.items[run->next++].position;
	if (block_reader_next(&run->reader, sample))
		return TIME_ORDER_SAMPLE;
	error_format(err, ERROR_IO, "the file changed while it was being read");
	return TIME_ORDER_FAILED;
}
