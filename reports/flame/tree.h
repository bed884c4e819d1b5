/*
 * The part of a call tree that is worth drawing. It is grown from the stacks, widest frame first,
 * until its room is used up, so the whole tree is never built and every width is exact.
 */
#pragma once

#include "reports/flame/names.h"

#define FLAME_ROOT UINT32_MAX

struct flame_size {
	struct cost cost;
	uint64_t before;
};

static inline void flame_size_add(struct flame_size *sum, struct flame_size added)
{
	cost_add(&sum->cost, added.cost);
	sum->before = saturating_add(sum->before, added.before);
}

static inline struct flame_size flame_size_of(const struct stack_row *row)
{
	return row->is_base ? (struct flame_size){ .before = row->cost.weight } :
			      (struct flame_size){ .cost = stack_row_cost(row) };
}

/* Some of a graph's stacks, read from one end. */
struct flame_view {
	const struct flame_graph *graph;
	struct flame_names *names;
	struct stack_row *stacks;
	size_t stack_count;
	struct stack_reading reading;
};

struct flame_box {
	uint32_t name; /* a listed rank, or FLAME_ROOT */
	uint32_t depth;
	struct flame_size size;
	struct flame_size pruned; /* the children that were left out */
};

struct flame_tree {
	ARRAY(struct flame_box) boxes; /* the root, and each box before its children, by name */
	double widest_pruned;	       /* as shown; 0 if the tree is whole */
	size_t bytes;		       /* that its numbers and new names take in JSON, at most */
};

struct flame_tree flame_tree_grow(const struct flame_view *view, double min_percent, size_t room);

/* The cost as shown. In a differential graph, of the larger side. */
double flame_breadth(const struct flame_graph *graph, struct flame_size size);

/* Of a number and its comma. */
static inline size_t flame_number_bytes(uint64_t number)
{
	size_t bytes = 2;

	while (number /= 10)
		bytes++;
	return bytes;
}

static inline size_t flame_view_depth(const struct flame_view *view, const struct stack_row *stack)
{
	return stack_row_depth(stack, view->reading);
}

/* The rank of the name that stands `level` rows from the view's root. */
static inline uint32_t flame_view_name(const struct flame_view *view, const struct stack_row *stack,
				       size_t level)
{
	return view->names->rank_of[stack_row_frame(stack, view->reading, level)];
}
