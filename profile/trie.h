/* A call tree, flat: nodes are found by hashing (parent, id), never by scanning children. */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "profile/sample.h"

enum { TRIE_ROOT = 0 };

/* A parent's index is always below its children's. */
struct trie_node {
	uint32_t parent;
	uint32_t id; /* of a frame, or of whatever the paths are made of */
	struct cost self;
};

/* Not thread-safe: each worker has one, and they are merged. */
struct trie {
	ARRAY(struct trie_node) nodes;
	struct map child_by_id;
	ARRAY(uint32_t) last_path; /* its nodes, since the next path mostly starts alike */
};

void trie_init(struct trie *trie);
void trie_deinit(struct trie *trie);

/* Makes the node if there is none. */
uint32_t trie_child(struct trie *trie, uint32_t parent, uint32_t id);
/* Adds the cost to the end of a path that starts at the root, and returns that node. */
uint32_t trie_add(struct trie *trie, const uint32_t *ids, size_t length, struct cost cost);
void trie_merge(struct trie *into, const struct trie *from);

/* Each node's own cost plus its descendants', by node. The caller frees the array. */
struct cost *trie_totals(const struct trie *trie);
