#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/heap.h"

static void pops_by_key_then_tie_break_up_to_the_limit(void **state)
{
	struct heap heap = { 0 };
	struct heap_entry entry, last = { 0 };
	size_t below_limit = 0;

	(void)state;
	for (uint64_t i = 1; i <= 1000; i++) {
		heap_push(&heap, (struct heap_entry){ hash_u64(i) % 50, i });
		below_limit += hash_u64(i) % 50 <= 20;
	}
	for (; heap_pop(&heap, 20, &entry); last = entry, below_limit--)
		assert_true(entry.key > last.key ||
			    (entry.key == last.key && entry.tie_break > last.tie_break));
	assert_int_equal(below_limit, 0);
	assert_true(heap_pop(&heap, UINT64_MAX, &entry));
	assert_int_equal(entry.key, 21);
	heap_deinit(&heap);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
		pops_by_key_then_tie_break_up_to_the_limit) };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
