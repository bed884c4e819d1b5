#include "reports/tree/outline.h"

#include <string.h>

#include "profile/trie.h"
#include "query/frame_grouping.h"

struct outliner {
	const struct frame_table *frames;
	struct trie trie;
};

struct pending_row {
	uint32_t node;
	uint32_t parent_row;
};

/* Lightest first, as the last to be put on a stack is the first to come off. */
static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct outliner *outliner = context;
	const struct trie_node *a =
		&outliner->trie.nodes.items[((const struct pending_row *)left)->node];
	const struct trie_node *b =
		&outliner->trie.nodes.items[((const struct pending_row *)right)->node];
	int order = COMPARE(a->total.weight, b->total.weight);

	return order ? order :
		       strcmp(frame_table_name(outliner->frames, b->name),
			      frame_table_name(outliner->frames, a->name));
}

/* With a list for a stack, as a tree may be deeper than the C stack allows. */
static outline list_rows(struct outliner *outliner, uint64_t min_weight)
{
	const struct trie_node *nodes = outliner->trie.nodes.items;
	ARRAY(struct pending_row) pending = { 0 };
	outline rows = { 0 };

	array_push(&pending, (struct pending_row){ TRIE_ROOT, OUTLINE_TOP });
	while (pending.count) {
		struct pending_row next = pending.items[--pending.count];
		const struct trie_node *node = &nodes[next.node];
		size_t first = pending.count;

		for (uint32_t i = node->first_child; i < node->first_child + node->child_count; i++)
			if (nodes[i].total.weight >= min_weight)
				array_push(&pending,
					   (struct pending_row){ i, (uint32_t)rows.count });
		qsort_r(pending.items + first, pending.count - first, sizeof(next),
			compare_siblings, outliner);
		array_push(&rows, (struct outline_row){
					  .frame = node->name,
					  .parent = next.parent_row,
					  .depth = node->depth,
					  .left_out = node->child_count -
						      (uint32_t)(pending.count - first),
					  .ending = node->self,
					  .total = node->total,
				  });
	}
	array_free(&pending);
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
	cost->waiting = saturating_sub(cost->waiting, taken.waiting);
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

outline outline_make(stack_rows *stacks, const struct frame_table *frames, bool from_leaf,
		     struct outline_limits limits)
{
	AUTO_FREE uint32_t *names = frames_first_by_name(frames);
	struct outliner outliner = { .frames = frames };

	trie_init(&outliner.trie, (struct trie_input){ stacks->items,
						       stacks->count,
						       { .is_inverted = from_leaf },
						       names,
						       frame_table_count(frames) });
	trie_expand_heavy(&outliner.trie, limits.min_weight, limits.depth);

	outline rows = list_rows(&outliner, limits.min_weight);
	trie_deinit(&outliner.trie);
	if (rows.count - 1 > limits.rows)
		keep_heaviest(&rows, limits.rows + 1);
	find_rests(&rows);
	return rows;
}
