/*
 * An address space is a stack of layers, each a sorted list of segments that hides the layers
 * below. A new map is a layer of its own, and MERGE_WIDTH layers of one level become one of the
 * next, like the digits of a counter. A million maps thus make a stack of a few dozen layers.
 */
#include "ingest/address_space.h"

#include "base/numbers.h"

enum { MERGE_WIDTH = 16 };

struct address_space {
	struct address_space *below;
	size_t references;
	uint32_t id;
	uint32_t count;
	uint8_t level;
	uint8_t run; /* how many layers of this level there are, from this one down */
	struct map_segment segments[];
};

/* Each segment that shows the mapping, in any layer, holds one reference to it. */
struct counted_mapping {
	struct mapping mapping;
	size_t references;
};

typedef ARRAY(struct map_segment) segment_list;

static struct counted_mapping *counted(const struct map_segment *segment)
{
	return CONTAINER_OF((struct mapping *)segment->mapping, struct counted_mapping, mapping);
}

struct address_space *address_space_keep(struct address_space *space)
{
	if (space)
		space->references++;
	return space;
}

void address_space_release(struct address_space *space)
{
	while (space && !--space->references) {
		struct address_space *below = space->below;

		for (size_t i = 0; i < space->count; i++)
			if (!--counted(&space->segments[i])->references)
				free(counted(&space->segments[i]));
		free(space);
		space = below;
	}
}

static struct address_space *add_layer(struct address_space *below, uint8_t level,
				       const struct map_segment *segments, size_t count,
				       uint32_t *last_id)
{
	struct address_space *layer = mem_alloc(sizeof(*layer) + count * sizeof(*segments));

	layer->below = address_space_keep(below);
	layer->references = 1;
	layer->id = ++*last_id;
	layer->count = (uint32_t)count;
	layer->level = level;
	layer->run = below && below->level == level ? below->run + 1 : 1;
	for (size_t i = 0; i < count; i++) {
		layer->segments[i] = segments[i];
		counted(&segments[i])->references++;
	}
	return layer;
}

/* `upper`, with whatever of `lower` shows through its gaps. */
static void overlay(const segment_list *upper, const struct address_space *lower, segment_list *out)
{
	size_t next_upper = 0;
	uint64_t covered_to = 0;

	out->count = 0;
	for (size_t i = 0; i < lower->count; i++) {
		struct map_segment rest = lower->segments[i];

		for (; next_upper < upper->count && upper->items[next_upper].start < rest.end;
		     next_upper++) {
			struct map_segment cover = upper->items[next_upper];
			uint64_t from = MAX(rest.start, covered_to);

			if (from < cover.start)
				array_push(out, (struct map_segment){ .start = from,
								      .end = cover.start,
								      .mapping = rest.mapping });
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

/* Takes over the caller's reference to `top`. */
static struct address_space *merge_top_level(struct address_space *top, uint32_t *last_id)
{
	segment_list merged = { 0 };
	segment_list spare = { 0 };
	struct address_space *space = top;

	for (; space && space->level == top->level; space = space->below) {
		segment_list upper = merged;
		overlay(&upper, space, &spare);
		merged = spare;
		spare = upper;
	}
	space = add_layer(space, top->level + 1, merged.items, merged.count, last_id);
	address_space_release(top);
	array_free(&merged);
	array_free(&spare);
	return space;
}

struct address_space *address_space_add(struct address_space *space, const struct mapping *mapping,
					uint32_t *last_id)
{
	if (mapping->start >= mapping->end)
		return address_space_keep(space);

	struct counted_mapping *kept =
		mem_copy(&(struct counted_mapping){ .mapping = *mapping }, sizeof(*kept));
	struct map_segment whole = { .start = mapping->start,
				     .end = mapping->end,
				     .mapping = &kept->mapping };
	space = add_layer(space, 0, &whole, 1, last_id);
	while (space->run == MERGE_WIDTH)
		space = merge_top_level(space, last_id);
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

struct map_segment address_space_find(const struct address_space *space, uint64_t runtime_addr)
{
	struct map_segment gap = { .end = UINT64_MAX };

	for (; space; space = space->below) {
		size_t i = count_ending_by(space, runtime_addr);
		const struct map_segment *next = i < space->count ? &space->segments[i] : NULL;

		if (next && next->start <= runtime_addr)
			return (struct map_segment){ .start = MAX(gap.start, next->start),
						     .end = MIN(gap.end, next->end),
						     .mapping = next->mapping };
		if (i)
			gap.start = MAX(gap.start, space->segments[i - 1].end);
		if (next)
			gap.end = MIN(gap.end, next->start);
	}
	return gap;
}
