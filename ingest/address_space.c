/*
 * A space is a pile of layers, each a sorted list of segments that hides the layers below. A new
 * map is a layer of its own, and MERGE_WIDTH layers of one level become one of the next, like the
 * digits of a counter. A million maps thus make a pile of a few dozen layers.
 */
#include "ingest/address_space.h"

#include <string.h>

#include "base/numbers.h"

enum { MERGE_WIDTH = 16 };

struct address_space {
	const struct address_space *below;
	uint32_t id;
	uint32_t count;
	uint8_t level;
	uint8_t run; /* layers of this level, from this one down */
	struct segment segments[];
};

typedef ARRAY(struct segment) segment_list;

static const struct address_space *add_layer(const struct address_space *below, uint8_t level,
					     const struct segment *segments, size_t count,
					     struct address_spaces *all)
{
	struct address_space *layer =
		arena_alloc(&all->arena, sizeof(*layer) + count * sizeof(*segments));

	layer->below = below;
	layer->id = ++all->last_id;
	layer->count = (uint32_t)count;
	layer->level = level;
	layer->run = below && below->level == level ? below->run + 1 : 1;
	if (count)
		memcpy(layer->segments, segments, count * sizeof(*segments));
	return layer;
}

/* `upper`, with whatever of `lower` shows through its gaps. */
static void overlay(const segment_list *upper, const struct address_space *lower, segment_list *out)
{
	size_t next_upper = 0;
	uint64_t covered_to = 0;

	out->count = 0;
	for (size_t i = 0; i < lower->count; i++) {
		struct segment rest = lower->segments[i];

		for (; next_upper < upper->count && upper->items[next_upper].start < rest.end;
		     next_upper++) {
			struct segment cover = upper->items[next_upper];
			uint64_t from = MAX(rest.start, covered_to);

			if (from < cover.start)
				array_push(out,
					   (struct segment){ from, cover.start, rest.mapping });
			array_push(out, cover);
			covered_to = cover.end;
		}
		rest.start = MAX(rest.start, covered_to);
		if (rest.start < rest.end)
			array_push(out, rest);
	}
	for (; next_upper < upper->count; next_upper++)
		array_push(out, upper->items[next_upper]);
}

static const struct address_space *merge_top_level(const struct address_space *space,
						   struct address_spaces *all)
{
	segment_list merged = { 0 };
	segment_list spare = { 0 };
	uint8_t level = space->level;

	for (; space && space->level == level; space = space->below) {
		segment_list upper = merged;
		overlay(&upper, space, &spare);
		merged = spare;
		spare = upper;
	}
	space = add_layer(space, level + 1, merged.items, merged.count, all);
	array_free(&merged);
	array_free(&spare);
	return space;
}

const struct address_space *address_space_add(const struct address_space *space,
					      const struct mapping *mapping,
					      struct address_spaces *all)
{
	if (mapping->start >= mapping->end)
		return space;

	struct segment whole = { mapping->start, mapping->end,
				 arena_copy(&all->arena, mapping, sizeof(*mapping)) };
	space = add_layer(space, 0, &whole, 1, all);
	while (space->run == MERGE_WIDTH)
		space = merge_top_level(space, all);
	return space;
}

uint32_t address_space_id(const struct address_space *space)
{
	return space ? space->id : 0;
}

static size_t count_ending_by(const struct address_space *layer, uint64_t address)
{
	size_t low = 0;
	size_t high = layer->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (layer->segments[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct segment address_space_find(const struct address_space *space, uint64_t runtime_addr)
{
	struct segment gap = { 0, UINT64_MAX, NULL };

	for (; space; space = space->below) {
		size_t i = count_ending_by(space, runtime_addr);
		const struct segment *next = i < space->count ? &space->segments[i] : NULL;

		if (next && next->start <= runtime_addr)
			return (struct segment){ MAX(gap.start, next->start),
						 MIN(gap.end, next->end), next->mapping };
		if (i)
			gap.start = MAX(gap.start, space->segments[i - 1].end);
		if (next)
			gap.end = MIN(gap.end, next->start);
	}
	return gap;
}
