/*
 * The part of a call tree that a picture has room for. It is grown from the stacks, widest frame
 * first, so the whole tree is never built and every width is exact.
 */
#pragma once

#include "profile/trie.h"

struct flame_box {
	uint32_t name; /* none for the root */
	uint32_t depth;
	uint64_t weight;
};

struct flame_tree {
	ARRAY(struct flame_box) boxes; /* the root, and each box before its children, by name */
	uint64_t widest_pruned;	       /* 0 if the tree is whole */
};

struct flame_tree flame_tree_grow(struct trie_input stacks, double min_percent, size_t boxes_max);
