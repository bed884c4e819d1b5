/*
 * A segment tree. Its leaves are the intervals between neighbouring edges, and a change is listed,
 * in order of time, at the few nodes that together cover its range. The changes that touch an
 * address are then those on the way from its leaf to the root, however the ranges overlap.
 * With n edges, node i has the children 2i and 2i + 1, and the interval after edge e is node n + e.
 */
#include "symbolize/runtime/code_history.h"

#include "base/numbers.h"

enum { MAX_COVERING_NODES = 64 }; /* two on each level */

void code_history_deinit(struct code_history *history)
{
	array_free(&history->changes);
	array_free(&history->edges);
	free(history->node_starts);
	free(history->node_changes);
}

void code_history_add(struct code_history *history, struct code_change change)
{
	change.order = (uint32_t)history->changes.count;
	if (change.start < change.end)
		array_push(&history->changes, change);
}

static int compare_changes(const void *left, const void *right)
{
	const struct code_change *a = left;
	const struct code_change *b = right;
	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

static int compare_edges(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void collect_edges(struct code_history *history)
{
	array_for_each (change, &history->changes) {
		array_push(&history->edges, change->start);
		array_push(&history->edges, change->end);
	}
	array_sort(&history->edges, compare_edges);

	size_t kept = 0;
	array_for_each (edge, &history->edges)
		if (!kept || *edge != history->edges.items[kept - 1])
			history->edges.items[kept++] = *edge;
	history->edges.count = kept;
}

/* For an address that is not below the first edge. */
static size_t leaf_of(const struct code_history *history, uint64_t address)
{
	size_t edge = 0;
	for (size_t span = history->edges.count; span > 1; span -= span / 2)
		edge += history->edges.items[edge + span / 2] <= address ? span / 2 : 0;
	return history->edges.count + edge;
}

static size_t covering_nodes(const struct code_history *history, const struct code_change *change,
			     size_t nodes[MAX_COVERING_NODES])
{
	size_t count = 0;
	size_t low = leaf_of(history, change->start);
	size_t high = leaf_of(history, change->end);

	for (; low < high; low /= 2, high /= 2) {
		if (low % 2)
			nodes[count++] = low++;
		if (high % 2)
			nodes[count++] = --high;
	}
	return count;
}

void code_history_freeze(struct code_history *history)
{
	array_sort(&history->changes, compare_changes);
	collect_edges(history);

	size_t nodes[MAX_COVERING_NODES];
	size_t node_count = 2 * history->edges.count;
	uint32_t *starts = mem_zeroed(node_count + 1, sizeof(*starts));
	array_for_each (change, &history->changes)
		for (size_t i = covering_nodes(history, change, nodes); i-- > 0;)
			starts[nodes[i]]++;
	for (size_t node = 1; node <= node_count; node++)
		starts[node] += starts[node - 1];

	/* Each entry is now the end of its list, and becomes its start as it fills backwards. */
	history->node_changes = mem_zeroed(starts[node_count], sizeof(*history->node_changes));
	for (size_t change = history->changes.count; change-- > 0;)
		for (size_t i = covering_nodes(history, &history->changes.items[change], nodes);
		     i-- > 0;)
			history->node_changes[--starts[nodes[i]]] = (uint32_t)change;
	history->node_starts = starts;
}

static const struct code_change *listed_change(const struct code_history *history, size_t position)
{
	return &history->changes.items[history->node_changes[position]];
}

static size_t first_after(const struct code_history *history, size_t low, size_t high,
			  uint64_t time)
{
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (listed_change(history, middle)->time <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct jit_code code_history_find(const struct code_history *history, uint64_t address,
				  uint64_t time)
{
	struct jit_code code = { .until = UINT64_MAX };
	if (!history->edges.count || address < history->edges.items[0])
		return code;

	const struct code_change *latest = NULL;
	for (size_t node = leaf_of(history, address); node; node /= 2) {
		size_t first = history->node_starts[node];
		size_t end = history->node_starts[node + 1];
		size_t next = first_after(history, first, end, time);
		if (next < end)
			code.until = MIN(code.until, listed_change(history, next)->time);
		if (next > first && (!latest || listed_change(history, next - 1) > latest))
			latest = listed_change(history, next - 1);
	}
	if (latest) {
		code.name = latest->name;
		code.from = latest->time;
		code.start = latest->start;
		code.record = latest->record;
		code.unwind_data = latest->unwind_data;
	}
	return code;
}
