#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/interner.h"
#include "profile/trie.h"

enum { SAMPLES = 20000, NAMES = 4, DEPTH_MAX = 6, GROUPS = 3 };

/* Frame ids beyond 16 bits, so that both forms of a stack occur. */
static const uint32_t frame_ids[NAMES] = { 0, 1, 65535, 65536 };

static size_t make_stack(uint64_t seed, uint32_t *frames)
{
	size_t depth = hash_u64(seed) % DEPTH_MAX + 1;

	for (size_t i = 0; i < depth; i++)
		frames[i] = frame_ids[hash_u64(seed * DEPTH_MAX + i + SAMPLES) % NAMES];
	return depth;
}

static stack_rows count_samples(struct stack_table *table)
{
	struct stack_writer *writers[] = { stack_writer_create(table), stack_writer_create(table) };

	for (uint64_t seed = 0; seed < SAMPLES; seed++) {
		uint32_t frames[DEPTH_MAX];
		size_t depth = make_stack(seed, frames);

		if (seed % 2)
			stack_writer_count(writers[0], frames, depth, seed % GROUPS,
					   (struct cost){ 1, seed });
		else
			stack_writer_intern(writers[1], frames, depth, seed % GROUPS,
					    (struct cost){ 1, seed });
	}
	stack_writer_destroy(writers[0]);
	stack_writer_destroy(writers[1]);
	return stack_table_take_rows(table);
}

static void a_stack_has_one_dense_id_in_all_its_groups(void **state)
{
	struct stack_table *table = stack_table_create();
	stack_rows rows = count_samples(table);
	struct interner stacks = { 0 };
	struct interner pairs = { 0 };
	ARRAY(uint32_t) ids = { 0 };
	frame_list frames = { 0 };
	uint32_t highest = 0;

	(void)state;
	array_for_each (row, &rows) {
		stack_unfold(row->stack, &frames);

		uint32_t key[] = { interner_add(&stacks, frames.items,
						frames.count * sizeof(uint32_t)),
				   row->group };
		if (key[0] >= ids.count)
			array_push(&ids, row->stack->id);
		assert_int_equal(row->stack->id, ids.items[key[0]]);
		assert_int_equal(interner_add(&pairs, key, sizeof(key)), row - rows.items);
		highest = MAX(highest, row->stack->id);
	}
	assert_true(rows.count > ids.count);
	assert_int_equal(highest + 1, ids.count);
	interner_deinit(&stacks);
	interner_deinit(&pairs);
	array_free(&ids);
	array_free(&frames);
	array_free(&rows);
	stack_table_destroy(table);
}

/* By looking at every sample. */
static struct cost cost_of_path(const struct trie *trie, const struct trie_node *end,
				bool ends_there)
{
	struct cost cost = { 0 };

	for (uint64_t seed = 0; seed < SAMPLES; seed++) {
		uint32_t frames[DEPTH_MAX];
		size_t depth = make_stack(seed, frames);
		bool matches = ends_there ? depth == end->depth : depth >= end->depth;

		for (const struct trie_node *node = end; matches && node->depth;
		     node = &trie->nodes.items[node->parent])
			matches = trie->input.name_by_frame[frames[trie->input.reading.is_inverted ?
									   node->depth - 1 :
									   depth - node->depth]] ==
				  node->name;
		if (matches)
			cost_add(&cost, (struct cost){ 1, seed });
	}
	return cost;
}

static void every_node_of_the_trie_has_the_cost_of_its_path(void **state)
{
	struct stack_table *table = stack_table_create();
	stack_rows rows = count_samples(table);
	AUTO_FREE uint32_t *names = mem_zeroed(frame_ids[NAMES - 1] + 1, sizeof(*names));

	(void)state;
	names[frame_ids[1]] = names[frame_ids[3]] = 1;
	for (int is_inverted = 0; is_inverted < 2; is_inverted++) {
		struct trie trie;

		trie_init(
			&trie,
			(struct trie_input){
				rows.items, rows.count, { .is_inverted = is_inverted }, names, 2 });
		trie_expand_heavy(&trie, 0, SIZE_MAX);
		assert_in_range(trie.nodes.count, 1 << DEPTH_MAX, (2 << DEPTH_MAX) - 1);
		array_for_each (node, &trie.nodes) {
			assert_int_equal(node->total.weight,
					 cost_of_path(&trie, node, false).weight);
			assert_int_equal(node->self.samples,
					 cost_of_path(&trie, node, true).samples);
		}
		trie_deinit(&trie);
	}
	array_free(&rows);
	stack_table_destroy(table);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stack_has_one_dense_id_in_all_its_groups),
		cmocka_unit_test(every_node_of_the_trie_has_the_cost_of_its_path),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
