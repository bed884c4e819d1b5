#include "reports/export/pprof_order.h"

#include <string.h>

#include "profile/stack_sort.h"

/* By weight, depth, the frames from the leaf, and origin. Ranks go by names, and not by ids. */
struct pprof_order {
	struct stack_order base;
	const struct stack_report *source;
	uint32_t *frame_ranks;
	uint32_t *origin_ranks;
};

enum { STEP_WEIGHT, STEP_DEPTH, STEP_FRAMES };

static int compare_frames(const void *left, const void *right, void *context)
{
	const struct pprof_order *order = context;
	const struct frame_table *table = order->source->report.query.frames;
	const struct frame_key *a = &frame_table_get(table, *(const uint32_t *)left)->key;
	const struct frame_key *b = &frame_table_get(table, *(const uint32_t *)right)->key;
	const char *const texts[][2] = { { a->raw, b->raw },
					 { a->binary, b->binary },
					 { a->build_id, b->build_id },
					 { a->file, b->file } };

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		const char *one = texts[i][0], *other = texts[i][1];

		if (one != other)
			return one && other ? strcmp(one, other) : COMPARE(!other, !one);
	}
	return COMPARE(map_pair(a->line, a->flags), map_pair(b->line, b->flags));
}

static int compare_origins(const void *left, const void *right, void *context)
{
	const struct pprof_order *order = context;
	const struct stack_origin *a = stack_report_origin(order->source, *(const uint32_t *)left);
	const struct stack_origin *b = stack_report_origin(order->source, *(const uint32_t *)right);
	const uint32_t *ranks = order->frame_ranks;
	const int64_t fields[][2] = { { task_id_compare(&a->pid, &b->pid), 0 },
				      { task_id_compare(&a->tid, &b->tid), 0 },
				      { a->is_wait, b->is_wait },
				      { ranks[a->thread], ranks[b->thread] },
				      { ranks[a->process], ranks[b->process] } };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (fields[i][0] != fields[i][1])
			return COMPARE(fields[i][0], fields[i][1]);
	return 0;
}

static uint32_t *rank(size_t count, int (*compare)(const void *, const void *, void *),
		      struct pprof_order *order)
{
	AUTO_FREE uint32_t *ids = mem_zeroed(count, sizeof(*ids));
	uint32_t *ranks = mem_zeroed(count, sizeof(*ranks));

	for (uint32_t id = 0; id < count; id++)
		ids[id] = id;
	qsort_r(ids, count, sizeof(*ids), compare, order);
	for (uint32_t place = 0; place < count; place++)
		ranks[ids[place]] = place;
	return ranks;
}

/* Past the root comes the origin. */
static uint32_t rank_at(const struct pprof_order *order, const struct stack_row *row,
			size_t from_leaf)
{
	size_t depth = row->stack->depth;

	return from_leaf < depth ?
		       order->frame_ranks[stack_frame(row->stack, depth - 1 - from_leaf)] :
		       order->origin_ranks[row->group];
}

static uint64_t key_of(const struct stack_order *base, const struct stack_row *row, size_t step)
{
	const struct pprof_order *order = CONTAINER_OF(base, struct pprof_order, base);

	if (step == STEP_WEIGHT)
		return ~row->cost.weight;
	if (step == STEP_DEPTH)
		return map_pair(row->stack->depth, rank_at(order, row, 0));

	size_t from_leaf = 1 + 2 * (step - STEP_FRAMES);
	return map_pair(rank_at(order, row, from_leaf), rank_at(order, row, from_leaf + 1));
}

static bool reaches_origin(const struct stack_row *row, size_t step)
{
	return step >= STEP_FRAMES && 2 + 2 * (step - STEP_FRAMES) >= row->stack->depth;
}

void pprof_sort_rows(struct stack_report *source)
{
	struct pprof_order order = { .base = { .key = key_of, .ends = reaches_origin },
				     .source = source };

	order.frame_ranks =
		rank(frame_table_count(source->report.query.frames), compare_frames, &order);
	order.origin_ranks = rank(interner_count(&source->origins), compare_origins, &order);
	stack_sort_by(&source->rows, &order.base, source->workers);
	free(order.frame_ranks);
	free(order.origin_ranks);
}
