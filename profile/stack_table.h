/*
 * Every distinct stack once, with a dense id, and the cost that has been counted on it. All workers
 * share one table. There can be millions of stacks, so they are kept compactly.
 *
 * The thread is no part of a stack, since most stacks run on many. Whoever needs costs apart by
 * thread, or by anything else, counts them under a group.
 */
#pragma once

#include "base/array.h"
#include "base/prefetch.h"
#include "profile/sample.h"
#include "symbolize/frame_table.h"

struct stack {
	uint32_t id; /* counts from 0, in an order that depends on thread timing */
	uint32_t depth : 31;
	uint32_t is_wide : 1; /* a frame id takes two halves; mostly one is enough */
	uint16_t halves[];    /* root first */
};

static inline uint32_t stack_frame(const struct stack *stack, size_t from_root)
{
	const uint16_t *halves = stack->halves;

	return stack->is_wide ? halves[2 * from_root] | (uint32_t)halves[2 * from_root + 1] << 16 :
				halves[from_root];
}

/* Most stacks end within two cache lines. */
static inline void stack_prefetch(const struct stack *stack)
{
	prefetch(stack);
	prefetch((const char *)stack + 64);
}

typedef ARRAY(uint32_t) frame_list;

/* Replaces the list with the stack's frames, leaf first as in a sample. */
void stack_unfold(const struct stack *stack, frame_list *frames);

/* The cost of one stack in one group. Waits have rows of their own, which keeps a row small. */
struct stack_row {
	const struct stack *stack;
	struct {
		uint64_t samples;
		uint64_t weight;
	} cost;
	uint32_t group;
	bool is_wait;
	bool is_base; /* for a comparison to set, on the rows of the side that came before */
};

typedef ARRAY(struct stack_row) stack_rows;

static inline struct cost stack_row_cost(const struct stack_row *row)
{
	return (struct cost){ .samples = row->cost.samples,
			      .weight = row->cost.weight,
			      .waiting = row->is_wait ? row->cost.weight : 0 };
}

static inline void stack_row_add(struct stack_row *row, struct cost added)
{
	row->cost.samples = saturating_add(row->cost.samples, added.samples);
	row->cost.weight = saturating_add(row->cost.weight, added.weight);
}

/* How rows are read as call paths. */
struct stack_reading {
	bool has_group;	  /* it is a frame or FRAME_NONE, and stands above the root */
	bool is_inverted; /* from the leaf */
};

static inline size_t stack_row_depth(const struct stack_row *row, struct stack_reading reading)
{
	return row->stack->depth + (reading.has_group && row->group != FRAME_NONE);
}

static inline uint32_t stack_row_frame(const struct stack_row *row, struct stack_reading reading,
				       size_t level)
{
	size_t depth = row->stack->depth;
	size_t from_leaf = reading.is_inverted ? level : stack_row_depth(row, reading) - 1 - level;

	return from_leaf < depth ? stack_frame(row->stack, depth - 1 - from_leaf) : row->group;
}

struct stack_table;

struct stack_table *stack_table_create(void);
void stack_table_destroy(struct stack_table *table);

/*
 * In no particular order. The caller frees the array. Its stacks live in the table, which takes no
 * more.
 */
stack_rows stack_table_take_rows(struct stack_table *table);

/* One worker's way into the table. */
struct stack_writer;

struct stack_writer *stack_writer_create(struct stack_table *table);
/* What it has counted is in the table from here on. */
void stack_writer_destroy(struct stack_writer *writer);

/*
 * Frames are leaf first, and the cost is all waiting or none of it. Lookups wait for others, so
 * that their cache misses overlap.
 */
void stack_writer_count(struct stack_writer *writer, const uint32_t *frames, size_t depth,
			uint32_t group, struct cost cost);
/* The same. The stack's id is put at `id` later, at the latest when the writer is destroyed. */
void stack_writer_identify(struct stack_writer *writer, const uint32_t *frames, size_t depth,
			   uint32_t group, struct cost cost, uint32_t *id);
/* The same at once, and slower, for whoever needs to know which stack it is. */
const struct stack *stack_writer_intern(struct stack_writer *writer, const uint32_t *frames,
					size_t depth, uint32_t group, struct cost cost);
