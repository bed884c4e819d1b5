#include "reports/flame/segments.h"

#include "base/workers.h"
#include "reports/flame/packing.h"

/* Of samples and nodes together. A segment is then sorted within the processor's cache. */
enum { SEGMENT_SIZE = 1 << 16, PREFETCH_AHEAD = 8 };

static const char *const column_keys[SEGMENT_COLUMN_COUNT] = {
	[COLUMN_SHAPES] = "shapes",   [COLUMN_FRAMES] = "frames", [COLUMN_ORIGINS] = "origins",
	[COLUMN_SLOTS] = "slots",     [COLUMN_COSTS] = "costs",	  [COLUMN_WAITS] = "waits",
	[COLUMN_SPREADS] = "spreads",
};

static void cut_into_segments(struct page_segments *segments)
{
	const struct stack_list *list = segments->list;
	size_t size = SEGMENT_SIZE;

	for (size_t i = 0; i < list->stacks.count; i++) {
		const struct listed_stack *listed = &list->stacks.items[i];

		if (size >= SEGMENT_SIZE) {
			array_push(&segments->all, (struct page_segment){ .first_stack = i });
			size = 0;
		}
		array_last(&segments->all)->end_stack = i + 1;
		size += listed->kept - listed->shared + stack_list_samples_before(list, i + 1) -
			listed->first_sample;
	}
}

static size_t put_frames(struct buffer *column, const struct listed_stack *listed,
			 const struct page_frames *frames)
{
	for (size_t level = listed->shared; level < listed->kept; level++)
		buffer_put_varint(column, frames->places[stack_frame(listed->stack, level)]);
	if (listed_stack_is_pruned(listed))
		buffer_put_varint(column, frames->places[frames->pruned]);
	return listed->kept - listed->shared + listed_stack_is_pruned(listed);
}

/* `before` is NULL for a stack's first cell. */
static void put_place(struct buffer *columns, const struct cell *cell, const struct cell *before)
{
	bool is_same_origin = before && before->origin == cell->origin;

	buffer_put_varint(&columns[COLUMN_ORIGINS], cell->origin - (before ? before->origin : 0));
	if (cell->is_interval) {
		buffer_put_varint(&columns[COLUMN_WAITS], cell->event.time);
		buffer_put_varint(&columns[COLUMN_WAITS], cell->event.length);
	} else {
		buffer_put_varint(&columns[COLUMN_SLOTS],
				  cell->slot - (is_same_origin ? before->slot : 0));
	}
}

static void put_costs(struct buffer *column, const cell_list *cells)
{
	uint64_t each = 0;

	array_for_each (cell, cells) {
		struct flame_event cost = cell->event;

		buffer_put_varint(column, cost.samples);
		if ((__uint128_t)each * cost.samples == cost.weight) {
			buffer_put_varint(column, 0);
			continue;
		}
		buffer_put_varint(column, saturating_add(cost.weight, 1));
		each = cost.weight / MAX(cost.samples, (uint64_t)1);
	}
}

static void put_spreads(struct buffer *column, const cell_list *cells)
{
	array_for_each (cell, cells) {
		const struct flame_event *sums = &cell->event;
		__uint128_t spread = sums->squares - (__uint128_t)sums->weight * sums->weight /
							     MAX(sums->samples, (uint64_t)1);

		buffer_put_varint(column, (uint64_t)spread);
		buffer_put_varint(column, (uint64_t)(spread >> 64));
	}
}

static void pack_segment(void *context, size_t index)
{
	const struct page_segments *segments = context;
	const struct listed_stack *stacks = segments->list->stacks.items;
	struct page_segment *segment = &segments->all.items[index];
	struct buffer columns[SEGMENT_COLUMN_COUNT] = { 0 };
	cell_list cells = cells_of_stacks(segments->log, segments->list, segment->first_stack,
					  segment->end_stack, segments->grid);

	for (size_t i = segment->first_stack, next = 0; i < segment->end_stack; i++) {
		size_t own = put_frames(&columns[COLUMN_FRAMES], &stacks[i], segments->frames);
		size_t first = next;

		if (i + PREFETCH_AHEAD < segment->end_stack)
			listed_stack_prefetch(&stacks[i + PREFETCH_AHEAD]);
		for (; next < cells.count && cells.items[next].stack == i; next++)
			put_place(columns, &cells.items[next],
				  next > first ? &cells.items[next - 1] : NULL);
		buffer_put_varint(&columns[COLUMN_SHAPES], stacks[i].shared);
		buffer_put_varint(&columns[COLUMN_SHAPES], own);
		buffer_put_varint(&columns[COLUMN_SHAPES], next - first);
		segment->nodes += own;
	}
	put_costs(&columns[COLUMN_COSTS], &cells);
	if (segments->has_spreads)
		put_spreads(&columns[COLUMN_SPREADS], &cells);
	segment->cells = cells.count;
	array_free(&cells);

	for (size_t i = 0; i < SEGMENT_COLUMN_COUNT; i++) {
		bool has_repeats = i == COLUMN_FRAMES || i == COLUMN_COSTS;

		segment->columns[i] = pack_bytes(columns[i].data, columns[i].size,
						 has_repeats ? PACK_REPEATS : PACK_NOISE);
		buffer_deinit(&columns[i]);
	}
}

size_t page_segments_pack(struct page_segments *segments, unsigned workers)
{
	size_t cells = 0;

	page_segments_deinit(segments);
	cut_into_segments(segments);
	workers_share_tasks(workers, segments->all.count, pack_segment, segments);
	array_for_each (segment, &segments->all)
		cells += segment->cells;
	return cells;
}

void page_segments_write(const struct page_segments *segments, struct json *json)
{
	json_begin_array(json, "segments");
	array_for_each (segment, &segments->all) {
		json_begin_object(json, NULL);
		json_unsigned(json, "stackCount", segment->end_stack - segment->first_stack);
		json_unsigned(json, "nodeCount", segment->nodes);
		json_unsigned(json, "cellCount", segment->cells);
		for (size_t i = 0; i < SEGMENT_COLUMN_COUNT; i++)
			json_packed(json, column_keys[i], &segment->columns[i]);
		json_end_object(json);
	}
	json_end_array(json);
}

void page_segments_deinit(struct page_segments *segments)
{
	array_for_each (segment, &segments->all)
		for (size_t i = 0; i < SEGMENT_COLUMN_COUNT; i++)
			buffer_deinit(&segment->columns[i]);
	array_free(&segments->all);
}
