/*
 * Costs by whole stack, for all workers at once. There can be millions of stacks, so each is kept
 * once and compactly, and lookups are batched to overlap their cache misses.
 */
#pragma once

#include "base/array.h"
#include "profile/sample.h"

struct kept_stack {
	struct cost cost;
	uint32_t depth;
	uint16_t id_size;  /* 2 when all ids fit in that, as they mostly do; else 4 */
	uint16_t halves[]; /* leaf first */
};

static inline uint32_t kept_stack_id(const struct kept_stack *stack, size_t from_root)
{
	size_t i = stack->depth - 1 - from_root;

	if (stack->id_size == sizeof(uint16_t))
		return stack->halves[i];
	return stack->halves[2 * i] | (uint32_t)stack->halves[2 * i + 1] << 16;
}

typedef ARRAY(struct kept_stack *) kept_stacks;

struct stack_set;

struct stack_set *stack_set_create(void);
void stack_set_destroy(struct stack_set *set);

/* In no particular order. They live in the set, which takes no more. The caller frees the array. */
kept_stacks stack_set_finish(struct stack_set *set);

/* One worker's way into the set. What it has added is there once it is destroyed. */
struct stack_feeder;

struct stack_feeder *stack_feeder_create(struct stack_set *set);
void stack_feeder_destroy(struct stack_feeder *feeder);
/* The ids are leaf first, and `root`, unless it is FRAME_NONE, goes above them. */
void stack_feeder_add(struct stack_feeder *feeder, const uint32_t *ids, size_t depth, uint32_t root,
		      struct cost cost);
