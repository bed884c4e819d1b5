#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"
#include "ingest/address_space.h"

enum { MAPS = 700, ADDRESSES = 400 };

/* The number of the latest of the first `count` maps that covers the address, or -1. */
static int64_t latest_covering(const struct mapping *maps, size_t count, uint64_t address)
{
	while (count--)
		if (maps[count].start <= address && address < maps[count].end)
			return (int64_t)count;
	return -1;
}

static void every_moment_shows_the_latest_map_at_each_address(void **state)
{
	static struct mapping maps[MAPS];
	static struct address_space *moments[MAPS + 1];
	uint32_t last_id = 0;

	(void)state;
	for (uint64_t i = 0; i < MAPS; i++) {
		uint64_t start = hash_u64(i) % ADDRESSES;
		maps[i] = (struct mapping){ start, start + hash_u64(~i) % (i % 50 ? 4 : 90), i };
		moments[i + 1] = address_space_add(moments[i], &maps[i], &last_id);
	}
	/* Those that are looked at must outlive the ones that they were made from. */
	for (size_t count = 0; count <= MAPS; count++)
		if (count % 3)
			address_space_release(moments[count]);
	for (size_t count = 0; count <= MAPS; count += 3) {
		for (uint64_t address = 0; address < ADDRESSES; address++) {
			struct map_segment found = address_space_find(moments[count], address);
			int64_t wanted = latest_covering(maps, count, address);

			assert_int_equal(found.mapping ? (int64_t)found.mapping->file_offset : -1,
					 wanted);
			assert_in_range(address, found.start, found.end - 1);
			assert_int_equal(latest_covering(maps, count, found.start), wanted);
			assert_int_equal(latest_covering(maps, count, found.end - 1), wanted);
		}
		address_space_release(moments[count]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
		every_moment_shows_the_latest_map_at_each_address) };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
