#pragma once

#include "profile/stack_set.h"

/*
 * Sorts as a dictionary does, from the root, and adds up stacks that come out equal. A frame's
 * letter is ranks[2 * id] as a caller and ranks[2 * id + 1] as the leaf.
 */
void stack_sort(kept_stacks *stacks, const uint32_t *ranks);

static inline uint32_t stack_letter(const struct kept_stack *stack, size_t from_root,
				    const uint32_t *ranks)
{
	return ranks[2 * (size_t)kept_stack_id(stack, from_root) + (from_root + 1 == stack->depth)];
}
