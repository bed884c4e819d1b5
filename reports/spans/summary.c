#include "reports/spans/summary.h"

#include <string.h>

const struct quantile span_quantiles[QUANTILE_COUNT] = {
	{ "p50", 50 },
	{ "p95", 95 },
	{ "p99", 99 },
	{ "max", 100 },
};

static int by_name_and_weight(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return a->name_id != b->name_id ? COMPARE(a->name_id, b->name_id) :
					  COMPARE(a->cost.weight, b->cost.weight);
}

static int slowest_first(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->duration != b->duration)
		return COMPARE(b->duration, a->duration);
	if (a->source != b->source)
		return COMPARE(a->source, b->source);
	if (a->time.to != b->time.to)
		return COMPARE(a->time.to, b->time.to);
	return a->owner != b->owner ? COMPARE(a->owner, b->owner) : strcmp(a->name, b->name);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct span_group *a = left, *b = right;

	return a->cost.weight != b->cost.weight ? COMPARE(b->cost.weight, a->cost.weight) :
						  strcmp(a->name, b->name);
}

/* From 1, for the smallest. */
static size_t rank_of(size_t quantile, size_t count)
{
	return (count * span_quantiles[quantile].percent + 99) / 100;
}

/* The spans have one name, and come sorted by weight. */
static struct span_group summarize_one(struct span *spans, size_t count)
{
	struct span_group group = { .name = spans->name,
				    .name_id = spans->name_id,
				    .count = count };

	for (size_t i = 0; i < count; i++)
		cost_add(&group.cost, spans[i].cost);
	for (size_t i = 0; i < QUANTILE_COUNT; i++)
		group.weights[i] = spans[rank_of(i, count) - 1].cost.weight;
	qsort(spans, count, sizeof(*spans), slowest_first);
	for (size_t i = 0; i < QUANTILE_COUNT; i++)
		group.durations[i] = spans[count - rank_of(i, count)].duration;
	return group;
}

group_list spans_summarize(span_list *spans)
{
	group_list groups = { 0 };

	array_sort(spans, by_name_and_weight);
	for (size_t first = 0, end = 0; first < spans->count; first = end) {
		while (end < spans->count &&
		       spans->items[end].name_id == spans->items[first].name_id)
			end++;
		array_push(&groups, summarize_one(&spans->items[first], end - first));
	}
	array_sort(&groups, heaviest_first);
	array_sort(spans, slowest_first);
	return groups;
}

static int earliest_first(const void *left, const void *right)
{
	const struct span *a = *(const struct span *const *)left;
	const struct span *b = *(const struct span *const *)right;

	if (a->source != b->source)
		return COMPARE(a->source, b->source);
	return a->time.from != b->time.from ? COMPARE(a->time.from, b->time.from) :
					      slowest_first(a, b);
}

const struct span **spans_in_order(const span_list *spans)
{
	const struct span **order = mem_zeroed(spans->count, sizeof(const struct span *));

	for (size_t i = 0; i < spans->count; i++)
		order[i] = &spans->items[i];
	qsort(order, spans->count, sizeof(const struct span *), earliest_first);
	return order;
}
