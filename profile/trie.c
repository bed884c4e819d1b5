#include "profile/trie.h"

void trie_init(struct trie *trie)
{
	*trie = (struct trie){ 0 };
	array_extend(&trie->nodes, TRIE_ROOT + 1);
}

void trie_deinit(struct trie *trie)
{
	array_free(&trie->nodes);
	map_deinit(&trie->child_by_id);
	array_free(&trie->last_path);
}

uint32_t trie_child(struct trie *trie, uint32_t parent, uint32_t id)
{
	uint64_t *child = map_at(&trie->child_by_id, map_pair(parent, id));

	if (!*child) {
		if (trie->nodes.count == UINT32_MAX)
			mem_exhausted();
		*child = trie->nodes.count;
		array_push(&trie->nodes, (struct trie_node){ parent, id });
	}
	return (uint32_t)*child;
}

uint32_t trie_add(struct trie *trie, const uint32_t *ids, size_t length, struct cost cost)
{
	size_t known = MIN(length, trie->last_path.count);
	uint32_t node = TRIE_ROOT;
	size_t depth = 0;

	for (; depth < known && trie->nodes.items[trie->last_path.items[depth]].id == ids[depth];
	     depth++)
		node = trie->last_path.items[depth];
	for (trie->last_path.count = depth; depth < length; depth++) {
		node = trie_child(trie, node, ids[depth]);
		array_push(&trie->last_path, node);
	}
	cost_add(&trie->nodes.items[node].self, cost);
	return node;
}

void trie_merge(struct trie *into, const struct trie *from)
{
	AUTO_FREE uint32_t *moved = mem_zeroed(from->nodes.count, sizeof(*moved));

	for (size_t i = 0; i < from->nodes.count; i++) {
		const struct trie_node *node = &from->nodes.items[i];

		if (i != TRIE_ROOT)
			moved[i] = trie_child(into, moved[node->parent], node->id);
		cost_add(&into->nodes.items[moved[i]].self, node->self);
	}
}

struct cost *trie_totals(const struct trie *trie)
{
	struct cost *totals = mem_zeroed(trie->nodes.count, sizeof(*totals));

	for (size_t i = trie->nodes.count; i--;) {
		cost_add(&totals[i], trie->nodes.items[i].self);
		if (i != TRIE_ROOT)
			cost_add(&totals[trie->nodes.items[i].parent], totals[i]);
	}
	return totals;
}
