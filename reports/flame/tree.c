#include "reports/flame/tree.h"

#include <string.h>

#include "base/heap.h"
#include "profile/trie.h"

double flame_breadth(const struct flame_graph *graph, struct flame_size size)
{
	return MAX((double)size.cost.weight * graph->scale,
		   (double)size.before * graph->before_scale);
}

static struct flame_box box_of(const struct trie_node *node)
{
	return (struct flame_box){ .name = node->depth ? node->name : FLAME_ROOT,
				   .depth = node->depth,
				   .size = { node->total, node->base_weight } };
}

/* Draws the node, and makes its children candidates. The tie-break is the node's index. */
static void open_node(const struct flame_graph *graph, struct trie *trie, uint32_t index,
		      struct heap *widest)
{
	size_t child = trie->nodes.count;

	for (trie_expand(trie, index); child < trie->nodes.count; child++) {
		double breadth = flame_breadth(graph, box_of(&trie->nodes.items[child]).size);
		uint64_t bits; /* which order positive doubles as their values do */

		memcpy(&bits, &breadth, sizeof(bits));
		if (breadth > 0)
			heap_push(widest, (struct heap_entry){ ~bits, child });
	}
}

/* What is pruned below a box is not known yet, but is no more than its size. */
static size_t list_box(const struct flame_view *view, const struct flame_box *box)
{
	size_t name_bytes = flame_names_list(view->names, box->name);

	return name_bytes + flame_number_bytes(flame_names_place(view->names, box->name)) +
	       flame_number_bytes(box->depth) + flame_number_bytes(box->size.cost.samples) +
	       2 * flame_number_bytes(box->size.cost.weight) +
	       (view->graph->before_scale > 0 ? 2 * flame_number_bytes(box->size.before) : 0);
}

static void list_in_preorder(const struct trie *trie, struct flame_tree *tree)
{
	ARRAY(const struct trie_node *) pending = { 0 };

	array_push(&pending, trie->nodes.items);
	while (pending.count) {
		const struct trie_node *node = pending.items[--pending.count];
		struct flame_box box = box_of(node);

		for (size_t i = node->child_count; i--;) {
			const struct trie_node *child = &trie->nodes.items[node->first_child + i];

			if (child->first_child)
				array_push(&pending, child);
			else
				flame_size_add(&box.pruned, box_of(child).size);
		}
		array_push(&tree->boxes, box);
	}
	array_free(&pending);
}

struct flame_tree flame_tree_grow(const struct flame_view *view, double min_percent, size_t room)
{
	struct flame_tree tree = { 0 };
	struct heap widest = { 0 };
	struct trie trie;

	trie_init(&trie, (struct trie_input){ view->stacks, view->stack_count, view->reading,
					      view->names->rank_of, view->names->by_rank.count });
	open_node(view->graph, &trie, TRIE_ROOT, &widest);

	double whole = flame_breadth(view->graph, box_of(trie.nodes.items).size);
	for (struct heap_entry next; heap_pop(&widest, UINT64_MAX, &next);) {
		struct flame_box box = box_of(&trie.nodes.items[next.tie_break]);
		double breadth = flame_breadth(view->graph, box.size);

		if (tree.bytes >= room || 100 * breadth < min_percent * whole) {
			tree.widest_pruned = breadth;
			break;
		}
		tree.bytes += list_box(view, &box);
		open_node(view->graph, &trie, (uint32_t)next.tie_break, &widest);
	}
	list_in_preorder(&trie, &tree);
	heap_deinit(&widest);
	trie_deinit(&trie);
	return tree;
}
