#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/interner.h"
#include "base/map.h"
#include "base/numbers.h"
#include "tests/support/scratch.h"

static void arena_blocks_are_aligned_and_never_move(void **state)
{
	struct arena arena = { 0 };
	const char *texts[5000];

	(void)state;
	assert_string_equal(arena_text(&arena, NULL, 0), "");
	for (int i = 0; i < 5000; i++)
		texts[i] = arena_printf(&arena, "%0*d", i == 100 ? 3 << 20 : i % 50, i);
	for (int i = 0; i < 5000; i++) {
		assert_int_equal((uintptr_t)texts[i] % 8, 0);
		assert_int_equal(strtol(texts[i], NULL, 10), i);
	}
	assert_memory_equal(arena_copy(&arena, "a\0b", 3), "a\0b", 3);
	arena_deinit(&arena);
	assert_string_equal(arena_strdup(&arena, "again"), "again");
	arena_deinit(&arena);
}

static int compare_ints(const void *a, const void *b)
{
	return COMPARE(*(const int *)a, *(const int *)b);
}

static void arrays_grow_sort_and_extend(void **state)
{
	ARRAY(int) numbers = { 0 };
	int next = 1;

	(void)state;
	array_sort(&numbers, compare_ints);
	for (int i = 1000; i > 0; i--)
		array_push(&numbers, i);
	array_sort(&numbers, compare_ints);
	array_for_each (number, &numbers)
		assert_int_equal(*number, next++);
	assert_int_equal(next, 1001);

	array_extend(&numbers, 10);
	assert_int_equal(*array_last(&numbers), 1000);
	array_extend(&numbers, 5000);
	assert_int_equal(numbers.count, 5000);
	assert_int_equal(numbers.items[1000] | *array_last(&numbers), 0);
	array_free(&numbers);
	assert_int_equal(numbers.count, 0);
}

static void buffers_collect_text(void **state)
{
	AUTO_BUFFER struct buffer buffer = { 0 };

	(void)state;
	assert_string_equal(buffer_text(&buffer), "");
	buffer_append(&buffer, NULL, 0);
	buffer_puts(&buffer, "a");
	buffer_putc(&buffer, 'b');
	buffer_printf(&buffer, "%d", 12);
	assert_int_equal(buffer.size, 4);

	AUTO_FREE char *text = buffer_release(&buffer);
	assert_string_equal(text, "ab12");
	assert_string_equal(buffer_text(&buffer), "");
}

static void a_map_takes_any_key(void **state)
{
	enum { COUNT = 20000 };
	struct map map = { 0 };

	(void)state;
	assert_int_equal(map_get(&map, 0) | map_get(&map, 7), 0);
	for (uint32_t i = 0; i < 2 * COUNT; i++)
		*map_at(&map, map_pair(i % COUNT, 0)) += i % COUNT + 1;
	assert_int_equal(map.count, COUNT);
	assert_int_equal(map_get(&map, UINT64_MAX), 0);

	for (uint32_t i = 0; i < COUNT; i++)
		assert_int_equal(map_get(&map, map_pair(i, 0)), 2 * (i + 1));
	map_deinit(&map);
}

static void an_interner_gives_dense_ids_and_stable_copies(void **state)
{
	struct interner interner = { 0 };

	(void)state;
	assert_int_equal(interner_find_string(&interner, "a"), INTERNER_ABSENT);
	const char *first = interner_keep(&interner, "a");
	assert_int_equal(interner_add(&interner, "a\0b", 3), 1);
	assert_int_equal(interner_add(&interner, NULL, 0), 2);
	for (uint32_t i = 3; i < 20000; i++)
		assert_int_equal(interner_add(&interner, &i, sizeof(i)), i);
	for (uint32_t i = 3; i < 20000; i++)
		assert_int_equal(interner_find(&interner, &i, sizeof(i)), i);

	assert_ptr_equal(interner_keep(&interner, "a"), first);
	assert_int_equal(interner_add_string(&interner, ""), 2);
	assert_null(interner_keep(&interner, NULL));
	assert_int_equal(interner_find_string(&interner, "b"), INTERNER_ABSENT);
	assert_int_equal(interner_count(&interner), 20000);
	interner_deinit(&interner);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arena_blocks_are_aligned_and_never_move),
		cmocka_unit_test(arrays_grow_sort_and_extend),
		cmocka_unit_test(buffers_collect_text),
		cmocka_unit_test(a_map_takes_any_key),
		cmocka_unit_test(an_interner_gives_dense_ids_and_stable_copies),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
