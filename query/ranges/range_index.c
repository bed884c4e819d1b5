#include "query/ranges/range_index.h"

struct edge {
	uint64_t owner;
	uint64_t time;
	uint64_t time_for_waits;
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
		struct time_range time = range->time;
		/* A marker's range holds no sample at its start, which belongs to the range before.
		 */
		bool lacks_start = time.from && range->duration > time_range_length(time);

		array_push(&edges, (struct edge){ .owner = range->owner,
						  .time = time.from,
						  .time_for_waits = time.from - lacks_start,
						  .pace = range->pace,
						  .step = 1 });
		array_push(&edges, (struct edge){ .owner = range->owner,
						  .time = time_after(range),
						  .time_for_waits = time.to,
						  .pace = range->pace,
						  .step = -1 });
		index->has_scope[owner_scope(range->owner)] = true;
	}
	array_sort(&edges, compare_edges);
	array_for_each (edge, &edges) {
		bool is_first = edge == edges.items || compare_edges(edge - 1, edge) != 0;

		open.waits_from = is_first ? edge->time_for_waits :
					     MIN(open.waits_from, edge->time_for_waits);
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
static size_t count_up_to(const struct range_index *index, uint64_t owner, uint64_t time,
			  bool for_waits)
{
	size_t low = 0;

	for (size_t high = index->segments.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		const struct range_segment *segment = &index->segments.items[middle];

		if (segment->owner < owner ||
		    (segment->owner == owner &&
		     (for_waits ? segment->waits_from : segment->from) <= time))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static uint64_t owner_of(const struct range_index *index, enum range_scope scope,
			 const struct sample *sample)
{
	struct task_id thread = index->goes_by_tid_alone ? (struct task_id){ .id = sample->tid } :
							   sample_thread_id(sample);

	return range_owner(scope, sample_process_id(sample), thread);
}

static bool is_in_range(const struct range_segment *segment)
{
	const uint32_t *ranges = segment->ranges;

	return ranges[PACE_UNCOMPARED] || ranges[PACE_SLOW] || ranges[PACE_USUAL];
}

size_t range_index_find(const struct range_index *index, const struct sample *sample,
			size_t segments[SCOPE_COUNT])
{
	size_t found = 0;

	for (enum range_scope scope = 0; scope < SCOPE_COUNT; scope++) {
		uint64_t owner = owner_of(index, scope, sample);
		size_t count = index->has_scope[scope] ? count_up_to(index, owner, sample->time,
								     sample->wait != NULL) :
							 0;

		if (count && is_in_range(&index->segments.items[count - 1]))
			segments[found++] = count - 1;
	}
	return found;
}

bool range_index_holds_wait(const struct range_index *index, const struct sample *wait,
			    uint64_t time, uint64_t *until)
{
	const struct range_segment *segments = index->segments.items;
	bool is_inside = false;

	*until = UINT64_MAX;
	for (enum range_scope scope = 0; scope < SCOPE_COUNT; scope++) {
		if (!index->has_scope[scope])
			continue;

		uint64_t owner = owner_of(index, scope, wait);
		size_t next = count_up_to(index, owner, time, true);
		is_inside |= next && is_in_range(&segments[next - 1]);
		if (next < index->segments.count && segments[next].owner == owner)
			*until = MIN(*until, segments[next].waits_from);
	}
	return is_inside;
}

struct segment_run range_index_run_of(const struct range_index *index, const struct range *range)
{
	return (struct segment_run){ count_up_to(index, range->owner, range->time.from, false) - 1,
				     count_up_to(index, range->owner, time_after(range), false) -
					     1 };
}
