/*
 * The stacks of a snapshot. Each is the first frames of an earlier one, and then frames of its own,
 * so all together are the branches of one call tree.
 */
#pragma once

#include "base/map.h"
#include "base/prefetch.h"
#include "profile/stack_table.h"

struct branch_stack {
	uint32_t trunk;	 /* the earlier stack, which has the last shared frame as its own */
	uint32_t shared; /* frames, from the root */
	uint32_t start;	 /* of its own frames, which end where those of the next stack start */
};

/* A zeroed one is empty. Stacks count from 1, and stack 0 has no frames. */
struct branch_stacks {
	ARRAY(struct branch_stack) stacks; /* with one more at the end, for its `start` */
	frame_list frames;		   /* each stack's leaf first */
};

void branch_stacks_deinit(struct branch_stacks *tree);

/* With stack 0. */
static inline size_t branch_stacks_count(const struct branch_stacks *tree)
{
	return tree->stacks.count ? tree->stacks.count - 1 : 0;
}

static inline size_t branch_stacks_depth(const struct branch_stacks *tree, size_t id)
{
	const struct branch_stack *stack = &tree->stacks.items[id];

	return stack->shared + stack[1].start - stack->start;
}

/* Makes stack 0, unless it is there. */
void branch_stacks_begin(struct branch_stacks *tree);
/* Its own frames are those that were added to `frames` since the last stack. Gives its id. */
uint32_t branch_stacks_add(struct branch_stacks *tree, uint32_t trunk, uint32_t shared);
/* Replaces the list with the stack's frames, leaf first as in a sample. */
void branch_stacks_unfold(const struct branch_stacks *tree, size_t id, frame_list *frames);

/* For a loop that unfolds stacks in the order of their ids. */
static inline void branch_stacks_prefetch(const struct branch_stacks *tree, size_t id)
{
	enum { AHEAD = 6 };
	const struct branch_stack *stacks = tree->stacks.items;

	if (id + 2 * AHEAD >= tree->stacks.count)
		return;

	const struct branch_stack *trunk = &stacks[stacks[id + AHEAD].trunk];
	prefetch(&stacks[stacks[id + 2 * AHEAD].trunk]);
	prefetch(&stacks[trunk->trunk]);
	prefetch(&tree->frames.items[trunk->start]);
}

/* 96 bits of a hash. They stand for the stack, since comparing frames would mostly wait for memory.
 */
struct stack_digest {
	uint32_t words[3];
};

struct stack_digest stack_digest_of(const uint32_t *frames, size_t depth);

struct digest_slot {
	struct stack_digest digest;
	uint32_t stack; /* 0 if the slot is free */
};

/* Finds the id of a stack. A zeroed one is empty. */
struct branch_index {
	struct branch_stacks tree;
	struct digest_slot *slots;
	size_t capacity;
	struct map
		branches; /* by the place in `frames` of a caller, or NO_CALLER, and its callee */
};

void branch_index_deinit(struct branch_index *index);

/* Frames are leaf first. A stack that is new becomes the last of the tree. */
uint32_t branch_index_add(struct branch_index *index, const uint32_t *frames, size_t depth,
			  struct stack_digest digest);

static inline void branch_index_prefetch(const struct branch_index *index,
					 struct stack_digest digest)
{
	if (index->capacity)
		prefetch(&index->slots[digest.words[0] & (index->capacity - 1)]);
}
