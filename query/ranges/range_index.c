#include "query/ranges/range_index.h"

struct edge {
	uint64_t owner;
	uint64_t time;
	enum pace pace;
	int step;
};

static int compare_edges(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;
	return a->owner != b->owner ? COMPARE(a->owner, b->owner) : COMPARE(a->time, b->time);
}

static uint64_t time_after(const struct range *range)
{
	return saturating_add(range->time.to, 1);
}

void range_index_init(struct range_index *index, const range_list *ranges)
{
	ARRAY(struct edge) edges = { 0 };
	struct range_segment open = { 0 };

	*index = (struct range_index){ 0 };
	array_for_each (range, ranges) {
		array_push(&edges, (struct edge){ range->owner, range->time.from, range->pace, 1 });
		array_push(&edges,
			   (struct edge){ range->owner, time_after(range), range->pace, -1 });
		index->has_scope[owner_scope(range->owner)] = true;
	}
	array_sort(&edges, compare_edges);
	array_for_each (edge, &edges) {
		open.owner = edge->owner;
		open.from = edge->time;
		open.ranges[edge->pace] += (uint32_t)edge->step;
		if (edge == array_last(&edges) || compare_edges(edge, edge + 1) != 0)
			array_push(&index->segments, open);
	}
	array_free(&edges);
}

void range_index_deinit(struct range_index *index)
{
	array_free(&index->segments);
}

/* How many segments start no later. */
static size_t count_up_to(const struct range_index *index, uint64_t owner, uint64_t time)
{
	size_t low = 0;

	for (size_t high = index->segments.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		const struct range_segment *segment = &index->segments.items[middle];

		if (segment->owner < owner || (segment->owner == owner && segment->from <= time))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t range_index_find(const struct range_index *index, const struct sample *sample,
			size_t segments[SCOPE_COUNT])
{
	size_t found = 0;

	for (enum range_scope scope = 0; scope < SCOPE_COUNT; scope++) {
		struct task_id thread = index->goes_by_tid_alone ?
						(struct task_id){ .id = sample->tid } :
						sample_thread_id(sample);
		uint64_t owner = range_owner(scope, sample_process_id(sample), thread);
		size_t count =
			index->has_scope[scope] ? count_up_to(index, owner, sample->time) : 0;
		if (!count)
			continue;

		const uint32_t *ranges = index->segments.items[count - 1].ranges;
		if (ranges[PACE_UNCOMPARED] || ranges[PACE_SLOW] || ranges[PACE_USUAL])
			segments[found++] = count - 1;
	}
	return found;
}

struct segment_run range_index_run_of(const struct range_index *index, const struct range *range)
{
	return (struct segment_run){ count_up_to(index, range->owner, range->time.from) - 1,
				     count_up_to(index, range->owner, time_after(range)) - 1 };
}
