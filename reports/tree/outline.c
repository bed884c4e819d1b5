/*
 * The whole tree of a large program has millions of nodes, of which a report shows a hundred. So
 * the trie grows a level at a time, and only under the nodes that have turned out heavy enough.
 */
#include "reports/tree/outline.h"

#include <string.h>

#include "base/prefetch.h"
#include "profile/trie.h"

/* A stack on its way down the trie. */
struct walker {
	const struct kept_stack *stack;
	uint32_t node;
};

enum { PREFETCH_AHEAD = 8 };

struct growth {
	const struct frame_table *frames;
	struct outline_limits limits;
	bool from_leaf;
	uint32_t *first; /* by frame id: the first frame that is shown alike */
	ARRAY(struct walker) walkers;
	struct trie trie;
	ARRAY(struct cost) totals; /* by node */
};

static uint32_t *first_frames_by_name(const struct frame_table *frames)
{
	uint32_t count = frame_table_count(frames);
	AUTO_FREE uint32_t *plus_one_by_name = mem_zeroed(count, sizeof(uint32_t));
	uint32_t *first = mem_zeroed(count, sizeof(*first));

	for (uint32_t id = 0; id < count; id++) {
		uint32_t *plus_one = &plus_one_by_name[frame_table_get(frames, id)->name_id];

		*plus_one = *plus_one ? *plus_one : id + 1;
		first[id] = *plus_one - 1;
	}
	return first;
}

static void start_walkers(struct growth *growth, const kept_stacks *stacks)
{
	array_extend(&growth->totals, TRIE_ROOT + 1);
	array_reserve(&growth->walkers, stacks->count);
	array_for_each (stack, stacks) {
		array_push(&growth->walkers, (struct walker){ *stack, TRIE_ROOT });
		cost_add(&growth->totals.items[TRIE_ROOT], (*stack)->cost);
	}
}

static bool is_heavy(const struct growth *growth, uint32_t node)
{
	return growth->totals.items[node].weight >= growth->limits.min_weight;
}

static void grow_level(struct growth *growth, size_t level)
{
	size_t kept = 0;

	array_for_each (at, &growth->walkers) {
		struct walker walker = *at;
		const struct kept_stack *stack = walker.stack;

		if (array_last(&growth->walkers) - at >= PREFETCH_AHEAD) {
			prefetch(at[PREFETCH_AHEAD].stack);
			prefetch((const char *)at[PREFETCH_AHEAD].stack + 64);
		}
		if (!is_heavy(growth, walker.node))
			continue;

		uint32_t frame =
			kept_stack_id(stack, growth->from_leaf ? stack->depth - 1 - level : level);
		walker.node = trie_child(&growth->trie, walker.node, growth->first[frame]);
		if (walker.node == growth->totals.count)
			array_push(&growth->totals, (struct cost){ 0 });
		cost_add(&growth->totals.items[walker.node], stack->cost);
		if (level + 1 < stack->depth)
			growth->walkers.items[kept++] = walker;
		else
			cost_add(&growth->trie.nodes.items[walker.node].self, stack->cost);
	}
	growth->walkers.count = kept;
}

/* Lightest first, as the last to be put on a stack is the first to come off. */
static int compare_nodes(const void *left, const void *right, void *context)
{
	const struct growth *growth = context;
	uint32_t a = *(const uint32_t *)left;
	uint32_t b = *(const uint32_t *)right;
	const struct trie_node *nodes = growth->trie.nodes.items;
	int order = COMPARE(growth->totals.items[a].weight, growth->totals.items[b].weight);

	return order ? order :
		       strcmp(frame_table_name(growth->frames, nodes[b].id),
			      frame_table_name(growth->frames, nodes[a].id));
}

/* The children of node n are nodes[starts[n]] up to nodes[starts[n + 1]]. */
struct children {
	uint32_t *nodes;
	uint32_t *starts;
};

static struct children list_children(struct growth *growth)
{
	size_t count = growth->trie.nodes.count;
	const struct trie_node *nodes = growth->trie.nodes.items;
	struct children children = { mem_zeroed(count, sizeof(uint32_t)),
				     mem_zeroed(count + 1, sizeof(uint32_t)) };

	for (size_t node = TRIE_ROOT + 1; node < count; node++)
		children.starts[nodes[node].parent]++;
	for (size_t node = 0; node < count; node++)
		children.starts[node + 1] += children.starts[node];
	for (uint32_t node = TRIE_ROOT + 1; node < count; node++)
		children.nodes[--children.starts[nodes[node].parent]] = node;
	for (size_t node = 0; node < count; node++) {
		size_t siblings = children.starts[node + 1] - children.starts[node];

		if (siblings > 1)
			qsort_r(children.nodes + children.starts[node], siblings, sizeof(uint32_t),
				compare_nodes, growth);
	}
	return children;
}

/* With a list for a stack, as a tree may be deeper than the C stack allows. */
static outline list_rows(struct growth *growth)
{
	struct pending {
		uint32_t node;
		uint32_t parent_row;
	};
	ARRAY(struct pending) pending = { 0 };
	struct children children = list_children(growth);
	outline rows = { 0 };

	array_push(&pending, (struct pending){ TRIE_ROOT, OUTLINE_TOP });
	while (pending.count) {
		struct pending next = pending.items[--pending.count];
		const struct trie_node *node = &growth->trie.nodes.items[next.node];
		struct outline_row row = {
			.frame = node->id,
			.parent = next.parent_row,
			.depth = rows.count ? rows.items[next.parent_row].depth + 1 : 0,
			.ending = node->self,
			.total = growth->totals.items[next.node],
		};

		for (size_t i = children.starts[next.node]; i < children.starts[next.node + 1];
		     i++) {
			if (is_heavy(growth, children.nodes[i]))
				array_push(&pending, (struct pending){ children.nodes[i],
								       (uint32_t)rows.count });
			else
				row.left_out++;
		}
		array_push(&rows, row);
	}
	array_free(&pending);
	free(children.nodes);
	free(children.starts);
	return rows;
}

/* A row is never ahead of its parent. */
static int compare_importance(const void *left, const void *right, void *context)
{
	const struct outline_row *rows = context;
	uint32_t a = *(const uint32_t *)left;
	uint32_t b = *(const uint32_t *)right;
	int order = COMPARE(rows[b].total.weight, rows[a].total.weight);

	return order ? order : COMPARE(a, b);
}

static void keep_heaviest(outline *rows, size_t wanted)
{
	AUTO_FREE uint32_t *ranked = mem_zeroed(rows->count, sizeof(*ranked));
	AUTO_FREE uint32_t *moved_plus_one = mem_zeroed(rows->count, sizeof(*moved_plus_one));
	uint32_t kept = 0;

	for (uint32_t i = 0; i < rows->count; i++)
		ranked[i] = i;
	qsort_r(ranked, rows->count, sizeof(*ranked), compare_importance, rows->items);
	for (size_t rank = 0; rank < wanted; rank++)
		moved_plus_one[ranked[rank]] = 1;
	for (size_t i = 0; i < rows->count; i++) {
		struct outline_row row = rows->items[i];
		uint32_t parent_plus_one = moved_plus_one[row.parent];

		if (moved_plus_one[i]) {
			row.parent = parent_plus_one - 1;
			rows->items[kept++] = row;
			moved_plus_one[i] = kept;
		} else if (parent_plus_one) {
			rows->items[parent_plus_one - 1].left_out++;
		}
	}
	rows->count = kept;
}

static void take_from(struct cost *cost, struct cost taken)
{
	cost->samples = saturating_sub(cost->samples, taken.samples);
	cost->weight = saturating_sub(cost->weight, taken.weight);
}

static void find_rests(outline *rows)
{
	array_for_each (row, rows) {
		row->rest = row->total;
		take_from(&row->rest, row->ending);
		if (row->depth)
			take_from(&rows->items[row->parent].rest, row->total);
	}
}

outline outline_make(const kept_stacks *stacks, const struct frame_table *frames, bool from_leaf,
		     struct outline_limits limits)
{
	struct growth growth = { frames, limits, from_leaf, first_frames_by_name(frames) };

	trie_init(&growth.trie);
	start_walkers(&growth, stacks);
	for (size_t level = 0; level < limits.depth && growth.walkers.count; level++)
		grow_level(&growth, level);
	array_free(&growth.walkers);
	free(growth.first);
	/* The largest part of the trie, and of no use once it has grown. */
	map_deinit(&growth.trie.child_by_id);
	growth.trie.child_by_id = (struct map){ 0 };

	outline rows = list_rows(&growth);
	trie_deinit(&growth.trie);
	array_free(&growth.totals);
	if (rows.count - 1 > limits.rows)
		keep_heaviest(&rows, limits.rows + 1);
	find_rests(&rows);
	return rows;
}
