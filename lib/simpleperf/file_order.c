#include "lib/simpleperf/file_order.h"

static int compare_positions(const void *left, const void *right)
{
	const struct block *a = *(const struct block *const *)left;
	const struct block *b = *(const struct block *const *)right;

	if (a->last_version != b->last_version)
		return COMPARE(a->last_version, b->last_version);
	return a->first_ordinal != b->first_ordinal ? COMPARE(a->first_ordinal, b->first_ordinal) :
						      COMPARE(a->times.to, b->times.to);
}

void file_order_init(struct file_order *order, const struct header *header,
		     struct block *const *blocks, size_t count)
{
	*order = (struct file_order){ .raw.reader.header = header, .joined.reader.header = header };
	for (size_t i = 0; i < count; i++) {
		struct block_sequence *sequence =
			blocks[i]->is_joined ? &order->joined : &order->raw;

		array_push(&sequence->blocks, blocks[i]);
	}
	array_sort(&order->raw.blocks, compare_positions);
	array_sort(&order->joined.blocks, compare_positions);
}

static void deinit_sequence(struct block_sequence *sequence)
{
	array_free(&sequence->blocks);
	block_reader_deinit(&sequence->reader);
}

void file_order_deinit(struct file_order *order)
{
	deinit_sequence(&order->raw);
	deinit_sequence(&order->joined);
}

/* Leaves the sequence without a sample only at its end. */
static bool look_ahead(struct block_sequence *sequence, struct error *err)
{
	while (!sequence->has_sample) {
		sequence->has_sample =
			sequence->opened && block_reader_next(&sequence->reader, &sequence->sample);
		if (sequence->has_sample || sequence->opened == sequence->blocks.count)
			break;
		if (!block_reader_open(&sequence->reader,
				       sequence->blocks.items[sequence->opened++], err))
			return false;
	}
	return true;
}

enum time_order_result file_order_next(struct file_order *order, struct raw_sample *sample,
				       struct error *err)
{
	struct block_sequence *first = &order->raw;
	struct block_sequence *joined = &order->joined;

	if (!look_ahead(first, err) || !look_ahead(joined, err))
		return TIME_ORDER_FAILED;
	/* A wait's version is the position of the first sample after its end. */
	if (joined->has_sample &&
	    (!first->has_sample || joined->sample.version <= first->sample.version))
		first = joined;
	if (!first->has_sample)
		return TIME_ORDER_END;
	first->has_sample = false;
	*sample = first->sample;
	return TIME_ORDER_SAMPLE;
}
