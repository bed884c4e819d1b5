#include "reports/flame/tree.h"

#include <string.h>

#include "base/heap.h"
#include "base/prefetch.h"

enum { LOOK_AHEAD = 24 };

struct node {
	struct flame_box box;
	size_t first_stack; /* those that pass through it stand together */
	size_t stack_count;
	size_t first_child;
	size_t child_count;
	bool is_drawn;
};

/* A name's share of the node that is being opened. */
struct tally {
	struct flame_size size;
	size_t stack_count;
	size_t next_stack;
};

struct growth {
	const struct flame_view *view;
	ARRAY(struct node) nodes;
	struct heap widest; /* of nodes whose parent is drawn; the tie-break is the index */
	const struct flame_stack **stacks;

	/* For open_node. */
	const struct flame_stack **unsorted;
	uint32_t *next_names;
	struct tally *tallies; /* by rank */
	ARRAY(uint32_t) met;
};

double flame_breadth(const struct flame_graph *graph, struct flame_size size)
{
	return MAX((double)size.cost.weight * graph->scale,
		   (double)size.before * graph->before_scale);
}

static int compare_ranks(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Returns how many of the node's stacks go on beyond it. */
static size_t tally_children(struct growth *growth, const struct node *node)
{
	const struct flame_stack **stacks = growth->stacks + node->first_stack;
	size_t count = 0;

	growth->met.count = 0;
	for (size_t i = 0; i < node->stack_count; i++) {
		const struct flame_stack *stack = stacks[i];

		/* Nearly all the time would go into waiting for memory. */
		if (i + LOOK_AHEAD < node->stack_count) {
			prefetch(stacks[i + LOOK_AHEAD]);
			prefetch(flame_view_at(growth->view, stacks[i + LOOK_AHEAD / 2],
					       node->box.depth));
		}
		if (flame_view_depth(growth->view, stack) == node->box.depth)
			continue;

		uint32_t name = flame_view_name(growth->view, stack, node->box.depth);
		struct tally *tally = &growth->tallies[name];
		if (!tally->stack_count++)
			array_push(&growth->met, name);
		flame_size_add(&tally->size, (struct flame_size){ stack->cost, stack->before });
		growth->unsorted[count] = stack;
		growth->next_names[count++] = name;
	}
	array_sort(&growth->met, compare_ranks);
	return count;
}

static void add_candidate(struct growth *growth, struct node node)
{
	double breadth = flame_breadth(growth->view->graph, node.box.size);
	uint64_t bits; /* which order positive doubles as their values do */

	memcpy(&bits, &breadth, sizeof(bits));
	if (breadth > 0)
		heap_push(&growth->widest, (struct heap_entry){ ~bits, growth->nodes.count });
	array_push(&growth->nodes, node);
}

/* Draws the node, and shares its stacks out among its children. */
static void open_node(struct growth *growth, size_t index)
{
	struct node node = growth->nodes.items[index];
	size_t count = tally_children(growth, &node);
	size_t first_stack = node.first_stack;

	node.is_drawn = true;
	node.first_child = growth->nodes.count;
	node.child_count = growth->met.count;
	growth->nodes.items[index] = node;
	array_for_each (name, &growth->met) {
		struct tally *tally = &growth->tallies[*name];

		add_candidate(growth, (struct node){ { *name, node.box.depth + 1, tally->size },
						     first_stack,
						     tally->stack_count });
		tally->next_stack = first_stack;
		first_stack += tally->stack_count;
	}
	for (size_t i = 0; i < count; i++)
		growth->stacks[growth->tallies[growth->next_names[i]].next_stack++] =
			growth->unsorted[i];
	array_for_each (name, &growth->met)
		growth->tallies[*name] = (struct tally){ 0 };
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

static void list_in_preorder(const struct growth *growth, struct flame_tree *tree)
{
	ARRAY(const struct node *) pending = { 0 };

	array_push(&pending, growth->nodes.items);
	while (pending.count) {
		const struct node *node = pending.items[--pending.count];
		struct flame_box box = node->box;

		for (size_t i = node->child_count; i--;) {
			const struct node *child = &growth->nodes.items[node->first_child + i];

			if (child->is_drawn)
				array_push(&pending, child);
			else
				flame_size_add(&box.pruned, child->box.size);
		}
		array_push(&tree->boxes, box);
	}
	array_free(&pending);
}

static void growth_init(struct growth *growth, const struct flame_view *view)
{
	size_t count = view->stack_count;
	struct node root = { .box.name = FLAME_ROOT, .stack_count = count };

	*growth = (struct growth){
		.view = view,
		.stacks = mem_zeroed(count, sizeof(void *)),
		.unsorted = mem_zeroed(count, sizeof(void *)),
		.next_names = mem_zeroed(count, sizeof(uint32_t)),
		.tallies = mem_zeroed(view->names->by_rank.count, sizeof(struct tally)),
	};
	for (size_t i = 0; i < count; i++) {
		const struct flame_stack *stack = view->stacks[i];

		growth->stacks[i] = stack;
		flame_size_add(&root.box.size, (struct flame_size){ stack->cost, stack->before });
	}
	array_push(&growth->nodes, root);
}

static void growth_deinit(struct growth *growth)
{
	array_free(&growth->nodes);
	heap_deinit(&growth->widest);
	free(growth->stacks);
	free(growth->unsorted);
	free(growth->next_names);
	free(growth->tallies);
	array_free(&growth->met);
}

struct flame_tree flame_tree_grow(const struct flame_view *view, double min_percent, size_t room)
{
	struct flame_tree tree = { 0 };
	struct growth growth;

	growth_init(&growth, view);
	open_node(&growth, 0);

	double whole = flame_breadth(view->graph, growth.nodes.items[0].box.size);
	for (struct heap_entry next; heap_pop(&growth.widest, UINT64_MAX, &next);) {
		const struct flame_box *box = &growth.nodes.items[next.tie_break].box;
		double breadth = flame_breadth(view->graph, box->size);

		if (tree.bytes >= room || 100 * breadth < min_percent * whole) {
			tree.widest_pruned = breadth;
			break;
		}
		tree.bytes += list_box(view, box);
		open_node(&growth, next.tie_break);
	}
	list_in_preorder(&growth, &tree);
	growth_deinit(&growth);
	return tree;
}
