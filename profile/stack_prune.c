#include "profile/stack_prune.h"

#include <string.h>

#include "profile/trie.h"

struct climber {
	struct kept_stack *stack;
	uint32_t node;
};

static void cut(struct kept_stack *stack, size_t depth)
{
	char *ids = (char *)stack->halves;

	memmove(ids, ids + (stack->depth - depth) * stack->id_size, depth * stack->id_size);
	stack->depth = (uint32_t)depth;
}

/* A level at a time, so that the trie never holds more than the children of what stays. */
void stack_prune(kept_stacks *stacks, const struct frame_table *frames, uint64_t least)
{
	ARRAY(struct climber) climbers = { 0 };
	struct trie trie;

	trie_init(&trie);
	array_for_each (stack, stacks)
		array_push(&climbers, (struct climber){ *stack, TRIE_ROOT });
	for (size_t depth = 0; climbers.count; depth++) {
		size_t going_on = 0;

		array_for_each (climber, &climbers) {
			const struct frame *frame =
				frame_table_get(frames, kept_stack_id(climber->stack, depth));
			climber->node = trie_child(&trie, climber->node, frame->name_id);
			cost_add(&trie.nodes.items[climber->node].self, climber->stack->cost);
		}
		array_for_each (climber, &climbers) {
			if (trie.nodes.items[climber->node].self.weight < least)
				cut(climber->stack, MAX(depth, (size_t)1));
			else if (depth + 1 < climber->stack->depth)
				climbers.items[going_on++] = *climber;
		}
		climbers.count = going_on;
	}
	trie_deinit(&trie);
	array_free(&climbers);
}
