#include "profile/trie.h"

#include <string.h>

#include "base/prefetch.h"

enum { PREFETCH_AHEAD = 16 };

/* In place of the next name, for a row that has none. */
#define PATH_END UINT32_MAX

static void count_row(struct trie_node *node, const struct stack_row *row, size_t row_depth)
{
	node->row_count++;
	if (row->is_base) {
		node->base_weight = saturating_add(node->base_weight, row->cost.weight);
		return;
	}
	cost_add(&node->total, stack_row_cost(row));
	if (row_depth == node->depth)
		cost_add(&node->self, stack_row_cost(row));
}

void trie_init(struct trie *trie, struct trie_input input)
{
	*trie = (struct trie){ .input = input,
			       .child_by_name = mem_zeroed(input.name_count, sizeof(uint32_t)) };
	array_extend(&trie->nodes, TRIE_ROOT + 1);
	for (size_t i = 0; i < input.row_count; i++)
		count_row(trie->nodes.items, &input.rows[i], SIZE_MAX);
}

void trie_deinit(struct trie *trie)
{
	array_free(&trie->nodes);
	free(trie->child_by_name);
	array_free(&trie->next_names);
	array_free(&trie->children);
	array_free(&trie->sorted);
}

/* Fills `children` and `next_names`. Meanwhile child_by_name has each child's index plus one. */
static void find_children(struct trie *trie, uint32_t parent)
{
	const struct trie_input input = trie->input;
	const struct trie_node node = trie->nodes.items[parent];
	const struct stack_row *rows = input.rows + node.first_row;

	trie->children.count = 0;
	array_reserve(&trie->next_names, node.row_count);
	for (size_t i = 0; i < node.row_count; i++) {
		size_t depth = stack_row_depth(&rows[i], input.reading);

		/* Nearly all the time would go into waiting for memory. */
		if (i + PREFETCH_AHEAD < node.row_count) {
			prefetch(rows[i + PREFETCH_AHEAD].stack);
			prefetch(rows[i + PREFETCH_AHEAD].stack->halves + node.depth);
		}
		trie->next_names.items[i] = PATH_END;
		if (depth == node.depth)
			continue;

		uint32_t name =
			input.name_by_frame[stack_row_frame(&rows[i], input.reading, node.depth)];
		if (!trie->child_by_name[name]) {
			array_push(&trie->children, (struct trie_node){ .name = name,
									.parent = parent,
									.depth = node.depth + 1 });
			trie->child_by_name[name] = (uint32_t)trie->children.count;
		}
		trie->next_names.items[i] = name;
		count_row(&trie->children.items[trie->child_by_name[name] - 1], &rows[i], depth);
	}
}

/* A counting sort. child_by_name has the place of each child's next row within the parent's. */
static void sort_rows(struct trie *trie, struct stack_row *rows, size_t count)
{
	uint32_t ending = 0;

	array_reserve(&trie->sorted, count);
	for (size_t i = 0; i < count; i++) {
		uint32_t name = trie->next_names.items[i];

		trie->sorted.items[name == PATH_END ? ending++ : trie->child_by_name[name]++] =
			rows[i];
	}
	memcpy(rows, trie->sorted.items, count * sizeof(*rows));
}

static int compare_names(const void *left, const void *right)
{
	return COMPARE(((const struct trie_node *)left)->name,
		       ((const struct trie_node *)right)->name);
}

void trie_expand(struct trie *trie, uint32_t index)
{
	struct trie_node *node = &trie->nodes.items[index];
	const uint32_t first_row = node->first_row;
	uint32_t place = node->row_count;

	find_children(trie, index);
	array_sort(&trie->children, compare_names);
	for (size_t i = trie->children.count; i--;) {
		struct trie_node *child = &trie->children.items[i];

		place -= child->row_count;
		child->first_row = first_row + place;
		trie->child_by_name[child->name] = place;
	}
	if (trie->children.count > 1 || (trie->children.count && place))
		sort_rows(trie, trie->input.rows + first_row, node->row_count);
	if (trie->nodes.count + trie->children.count > UINT32_MAX)
		mem_exhausted();
	node->first_child = (uint32_t)trie->nodes.count;
	node->child_count = (uint32_t)trie->children.count;
	array_for_each (child, &trie->children) {
		trie->child_by_name[child->name] = 0;
		array_push(&trie->nodes, *child);
	}
}

/* Depth first, so that a node's rows are still in the cache when its children need them. */
void trie_expand_heavy(struct trie *trie, uint64_t min_weight, size_t depth)
{
	ARRAY(uint32_t) pending = { 0 };

	array_push(&pending, TRIE_ROOT);
	while (pending.count) {
		uint32_t node = pending.items[--pending.count];
		size_t child = trie->nodes.count;

		if (trie->nodes.items[node].total.weight >= min_weight &&
		    trie->nodes.items[node].depth < depth)
			trie_expand(trie, node);
		while (child < trie->nodes.count)
			array_push(&pending, (uint32_t)child++);
	}
	array_free(&pending);
}
