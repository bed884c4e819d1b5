#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/interner.h"
#include "base/prefix_table.h"
#include "profile/sources/snapshot/stacks.h"

enum { SAMPLES = 20000, DEPTH_MAX = 40 };

/* Leaf first. Most frames follow from their level, so that stacks share much and part anywhere. */
static size_t make_stack(uint64_t seed, uint32_t *frames)
{
	size_t depth = hash_u64(seed) % DEPTH_MAX + 1;

	for (size_t level = 0; level < depth; level++)
		frames[depth - 1 - level] =
			hash_u64(seed << 8 | level) % 16 ? (uint32_t)level % 3 : 3;
	return depth;
}

static void each_stack_has_one_id_and_each_call_is_stored_once(void **state)
{
	struct branch_index index = { 0 };
	struct interner distinct = { 0 };
	struct prefix_table calls = { 0 };
	frame_list unfolded = { 0 };
	uint32_t frames[DEPTH_MAX];

	(void)state;
	for (uint64_t seed = 0; seed < SAMPLES; seed++) {
		size_t depth = make_stack(seed, frames);
		uint32_t id =
			branch_index_add(&index, frames, depth, stack_digest_of(frames, depth));

		assert_int_equal(id, interner_add(&distinct, frames, depth * sizeof(*frames)) + 1);
		branch_stacks_unfold(&index.tree, id, &unfolded);
		assert_int_equal(unfolded.count, depth);
		assert_memory_equal(unfolded.items, frames, depth * sizeof(*frames));
		for (uint32_t call = PREFIX_EMPTY; depth--;)
			call = prefix_table_add(&calls, call, frames[depth]);
	}
	assert_int_equal(index.tree.frames.count, prefix_table_count(&calls));
	array_free(&unfolded);
	prefix_table_deinit(&calls);
	interner_deinit(&distinct);
	branch_index_deinit(&index);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_stack_has_one_id_and_each_call_is_stored_once),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
