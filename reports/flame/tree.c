#include "reports/flame/tree.h"

#include "base/heap.h"

/* Draws the node, and makes its children candidates. The tie-break is the node's index. */
static void open_node(struct trie *trie, uint32_t index, struct heap *widest)
{
	size_t child = trie->nodes.count;

	for (trie_expand(trie, index); child < trie->nodes.count; child++) {
		uint64_t weight = trie->nodes.items[child].total.weight;

		if (weight)
			heap_push(widest, (struct heap_entry){ ~weight, child });
	}
}

static void list_in_preorder(const struct trie *trie, struct flame_tree *tree)
{
	ARRAY(const struct trie_node *) pending = { 0 };

	array_push(&pending, trie->nodes.items);
	while (pending.count) {
		const struct trie_node *node = pending.items[--pending.count];

		for (size_t i = node->child_count; i--;) {
			const struct trie_node *child = &trie->nodes.items[node->first_child + i];

			if (child->first_child)
				array_push(&pending, child);
		}
		array_push(&tree->boxes, (struct flame_box){ .name = node->name,
							     .depth = node->depth,
							     .weight = node->total.weight });
	}
	array_free(&pending);
}

struct flame_tree flame_tree_grow(struct trie_input stacks, double min_percent, size_t boxes_max)
{
	struct flame_tree tree = { 0 };
	struct heap widest = { 0 };
	struct trie trie;
	size_t boxes = 0;

	trie_init(&trie, stacks);
	open_node(&trie, TRIE_ROOT, &widest);

	double whole = (double)trie.nodes.items[TRIE_ROOT].total.weight;
	for (struct heap_entry next; heap_pop(&widest, UINT64_MAX, &next); boxes++) {
		uint64_t weight = trie.nodes.items[next.tie_break].total.weight;

		if (boxes == boxes_max || 100 * (double)weight < min_percent * whole) {
			tree.widest_pruned = weight;
			break;
		}
		open_node(&trie, (uint32_t)next.tie_break, &widest);
	}
	list_in_preorder(&trie, &tree);
	heap_deinit(&widest);
	trie_deinit(&trie);
	return tree;
}
