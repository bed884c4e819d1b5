#include "query/tally.h"

#include "base/map.h"

void tally_deinit(struct tally *tally)
{
	interner_deinit(&tally->keys);
	array_free(&tally->examples);
	array_free(&tally->costs);
	array_free(&tally->row_plus_one);
}

static uint32_t find_row(struct tally *tally, uint32_t frame_id)
{
	const struct frame *frame = frame_table_get(tally->frames, frame_id);
	uint64_t key[2] = { 0, frame->function_id };

	/* Code with no source stands under its binary by file, and under its function by line. */
	if ((tally->by == BY_FILE || tally->by == BY_LINE) && frame->key.file) {
		key[0] = (uintptr_t)frame->key.file;
		key[1] = map_pair(frame->binary_id, tally->by == BY_LINE ? frame->key.line : 0);
	} else if ((tally->by == BY_BINARY || tally->by == BY_FILE) &&
		   !(frame->key.flags & FRAME_MARK)) {
		key[0] = 1;
		key[1] = frame->binary_id;
	}

	uint32_t row = interner_add(&tally->keys, key, sizeof(key));
	if (row == tally->examples.count) {
		array_push(&tally->examples, frame_id);
		array_extend(&tally->costs, tally->examples.count * tally->slots);
	}
	array_extend(&tally->row_plus_one, frame_id + 1);
	tally->row_plus_one.items[frame_id] = row + 1;
	return row;
}

static inline struct tally_cost *cost_of(struct tally *tally, uint32_t frame, size_t slot)
{
	uint32_t known = frame < tally->row_plus_one.count ? tally->row_plus_one.items[frame] : 0;
	size_t row = known ? known - 1 : find_row(tally, frame);

	return &tally->costs.items[row * tally->slots + slot];
}

/* Returns how many of the frames it has counted: it stops at one that has no row yet. */
static inline size_t count_known_frames(struct tally *tally, const uint32_t *frames, size_t depth,
					const struct sample *sample)
{
	const uint32_t *row_plus_one = tally->row_plus_one.items;
	const size_t known_frames = tally->row_plus_one.count;
	struct tally_cost *costs = tally->costs.items + sample->slot;
	const size_t slots = tally->slots;
	const uint64_t serial = tally->samples_seen;
	const struct cost added = sample->cost;
	uint32_t previous = 0;
	size_t i = 0;

	for (; i < depth && frames[i] < known_frames && row_plus_one[frames[i]]; i++) {
		/* By binary, most frames are in the row of the one before. */
		if (row_plus_one[frames[i]] == previous)
			continue;
		previous = row_plus_one[frames[i]];

		struct tally_cost *cost = &costs[(previous - 1) * slots];
		/* All ones the first time. A branch here would be a coin toss under recursion. */
		uint64_t mask = -(uint64_t)(cost->last_sample != serial);

		cost->last_sample = serial;
		cost->total.samples += added.samples & mask;
		cost->total.weight += added.weight & mask;
	}
	return i;
}

void tally_add(struct tally *tally, const struct sample *sample)
{
	const uint32_t *frames = sample->frames;
	size_t depth = sample->depth;

	if (tally->by == BY_THREAD || tally->by == BY_PROCESS) {
		frames = tally->by == BY_THREAD ? &sample->thread : &sample->process;
		depth = 1;
	}
	tally->samples_seen++;
	cost_add(&tally->sum, sample->cost);
	cost_add(&cost_of(tally, frames[0], sample->slot)->self, sample->cost);

	/* No row holds more than the sum, so until that is full none can overflow. */
	bool may_overflow = tally->sum.samples == UINT64_MAX || tally->sum.weight == UINT64_MAX;
	size_t counted = may_overflow ? 0 : count_known_frames(tally, frames, depth, sample);

	for (size_t i = counted; i < depth; i++) {
		struct tally_cost *cost = cost_of(tally, frames[i], sample->slot);

		if (cost->last_sample != tally->samples_seen)
			cost_add(&cost->total, sample->cost);
		cost->last_sample = tally->samples_seen;
	}
}

void tally_merge(struct tally *into, const struct tally *from)
{
	cost_add(&into->sum, from->sum);
	for (size_t row = 0; row < from->examples.count; row++) {
		for (size_t slot = 0; slot < from->slots; slot++) {
			struct tally_cost *sum = cost_of(into, from->examples.items[row], slot);

			cost_add(&sum->self, tally_cost(from, row, slot)->self);
			cost_add(&sum->total, tally_cost(from, row, slot)->total);
		}
	}
}
