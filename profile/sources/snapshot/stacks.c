#include "profile/sources/snapshot/stacks.h"

#include <string.h>

#include "base/hash.h"

/* Frames are copied so many at a time, which spares a branch, so both lists have that much slack.
 */
enum { COPY_STEP = 16, FIRST_CAPACITY = 256 };

#define NO_CALLER UINT32_MAX

void branch_stacks_deinit(struct branch_stacks *tree)
{
	array_free(&tree->stacks);
	array_free(&tree->frames);
}

void branch_stacks_begin(struct branch_stacks *tree)
{
	array_extend(&tree->stacks, 2);
	array_reserve(&tree->frames, COPY_STEP);
}

uint32_t branch_stacks_add(struct branch_stacks *tree, uint32_t trunk, uint32_t shared)
{
	if (tree->frames.count >= UINT32_MAX || tree->stacks.count >= UINT32_MAX)
		mem_exhausted();
	array_reserve(&tree->frames, tree->frames.count + COPY_STEP);
	array_last(&tree->stacks)->trunk = trunk;
	array_last(&tree->stacks)->shared = shared;
	array_push(&tree->stacks, (struct branch_stack){ .start = (uint32_t)tree->frames.count });
	return (uint32_t)tree->stacks.count - 2;
}

void branch_stacks_unfold(const struct branch_stacks *tree, size_t id, frame_list *frames)
{
	size_t depth = branch_stacks_depth(tree, id);

	array_reserve(frames, depth + COPY_STEP);
	frames->count = depth;
	for (uint32_t *into = frames->items; depth;) {
		const struct branch_stack *stack = &tree->stacks.items[id];
		size_t count = depth - stack->shared;
		const uint32_t *from = tree->frames.items + stack[1].start - count;

		id = stack->trunk;
		depth = stack->shared;
		for (size_t i = 0; i < count; i += COPY_STEP)
			memcpy(into + i, from + i, COPY_STEP * sizeof(*from));
		into += count;
	}
}

struct stack_digest stack_digest_of(const uint32_t *frames, size_t depth)
{
	__uint128_t hash = hash_bytes_128(frames, depth * sizeof(*frames));

	return (struct stack_digest){ { (uint32_t)hash, (uint32_t)(hash >> 32),
					(uint32_t)(hash >> 64) } };
}

void branch_index_deinit(struct branch_index *index)
{
	branch_stacks_deinit(&index->tree);
	free(index->slots);
	map_deinit(&index->branches);
}

/* The digest's slot, or a free one. */
static struct digest_slot *find_slot(const struct branch_index *index, struct stack_digest digest)
{
	size_t i = digest.words[0] & (index->capacity - 1);

	while (index->slots[i].stack &&
	       memcmp(&index->slots[i].digest, &digest, sizeof(digest)) != 0)
		i = (i + 1) & (index->capacity - 1);
	return &index->slots[i];
}

static void grow(struct branch_index *index)
{
	AUTO_FREE struct digest_slot *old = index->slots;
	size_t old_capacity = index->capacity;

	branch_stacks_begin(&index->tree);
	index->capacity = MAX(2 * old_capacity, (size_t)FIRST_CAPACITY);
	index->slots = mem_table(index->capacity * sizeof(*index->slots));
	for (size_t i = 0; i < old_capacity; i++)
		if (old[i].stack)
			*find_slot(index, old[i].digest) = old[i];
}

/* Follows the frames down the tree as far as it has them, and makes the rest a new branch. */
static uint32_t add_branch(struct branch_index *index, const uint32_t *frames, size_t depth)
{
	struct branch_stacks *tree = &index->tree;
	uint32_t caller = NO_CALLER;
	uint32_t trunk = 0;
	size_t left = depth;

	while (left) {
		uint64_t *branch = map_at(&index->branches, map_pair(caller, frames[left - 1]));

		if (!*branch) {
			*branch = branch_stacks_count(tree);
			break;
		}
		trunk = (uint32_t)*branch;

		const struct branch_stack *stack = &tree->stacks.items[trunk];
		for (caller = stack[1].start; caller > stack->start && left &&
					      tree->frames.items[caller - 1] == frames[left - 1];
		     caller--)
			left--;
	}
	for (size_t i = 0; i < left; i++)
		array_push(&tree->frames, frames[i]);
	return branch_stacks_add(tree, trunk, (uint32_t)(depth - left));
}

uint32_t branch_index_add(struct branch_index *index, const uint32_t *frames, size_t depth,
			  struct stack_digest digest)
{
	if (index->tree.stacks.count >= index->capacity / 8 * 7)
		grow(index);

	struct digest_slot *slot = find_slot(index, digest);
	if (!slot->stack)
		*slot = (struct digest_slot){ .digest = digest,
					      .stack = add_branch(index, frames, depth) };
	return slot->stack;
}
