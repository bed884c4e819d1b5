#include "tests/support/scratch.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "symbolize/runtime/runtime.h"

struct writer {
	struct buffer bytes;
	bool is_big_endian;
};

static void put(struct writer *writer, uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		buffer_putc(&writer->bytes,
			    (char)(value >> 8 * (writer->is_big_endian ? size - 1 - i : i)));
}

static void put_zeros(struct writer *writer, size_t size)
{
	memset(buffer_reserve(&writer->bytes, size), 0, size);
	writer->bytes.size += size;
}

static struct writer start_dump(bool is_big_endian, uint64_t flags)
{
	struct writer writer = { .is_big_endian = is_big_endian };
	put(&writer, 0x4A695444, 4);
	put(&writer, 1, 4);
	put(&writer, 40, 4);
	put_zeros(&writer, 20);
	put(&writer, flags, 8);
	return writer;
}

static void start_record(struct writer *writer, uint32_t kind, size_t body_size, uint64_t time)
{
	put(writer, kind, 4);
	put(writer, 16 + body_size, 4);
	put(writer, time, 8);
}

/* The code's index is its first address. */
static void load(struct writer *writer, uint64_t time, uint64_t start, uint64_t size,
		 const char *name)
{
	start_record(writer, 0, 40 + strlen(name) + 1, time);
	put_zeros(writer, 16);
	put(writer, start, 8);
	put(writer, size, 8);
	put(writer, start, 8);
	buffer_append(&writer->bytes, name, strlen(name) + 1);
}

static void move(struct writer *writer, uint64_t time, uint64_t from, uint64_t to, uint64_t size)
{
	start_record(writer, 1, 48, time);
	put_zeros(writer, 16);
	put(writer, from, 8);
	put(writer, to, 8);
	put(writer, size, 8);
	put(writer, from, 8);
}

static struct jitdump *finish(struct writer *writer)
{
	struct error err;
	struct jitdump *dump = jitdump_parse(writer->bytes.data, writer->bytes.size, &err);
	assert_non_null(dump);
	buffer_deinit(&writer->bytes);
	return dump;
}

static void assert_code(struct jit_code code, const char *name, uint64_t from, uint64_t until)
{
	assert_string_equal(code.name ? code.name : "(none)", name);
	assert_int_equal(code.from, from);
	assert_int_equal(code.until, until);
}

static void follows_loads_and_moves_in_either_byte_order(void **state)
{
	(void)state;
	for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
		struct writer writer = start_dump(is_big_endian, is_big_endian);
		load(&writer, 300, 0x1020, 0x40, "second");
		load(&writer, 100, 0x1000, 0x40, "first");
		start_record(&writer, 2, 24, 350); /* lines */
		put_zeros(&writer, 24);
		move(&writer, 500, 0x1020, 0x8000, 0x40);
		struct jitdump *dump = finish(&writer);

		assert_code(jitdump_find(dump, 0x1030, 99), "(none)", 0, 100);
		assert_code(jitdump_find(dump, 0x1030, 100), "first", 100, 300);
		assert_code(jitdump_find(dump, 0x1030, 499), "second", 300, 500);
		assert_code(jitdump_find(dump, 0x1030, 500), "(none)", 500, UINT64_MAX);
		assert_code(jitdump_find(dump, 0x803f, 500), "second", 500, UINT64_MAX);
		assert_code(jitdump_find(dump, 0x8040, 500), "(none)", 0, UINT64_MAX);
		assert_code(jitdump_find(dump, 0xfff, 500), "(none)", 0, UINT64_MAX);
		assert_int_equal(jitdump_clock(dump).uses_tsc, is_big_endian);
		jitdump_destroy(dump);
	}
}

static void unwind_data(struct writer *writer, const char *eh_frame, size_t search_table_size)
{
	start_record(writer, 4, 24 + strlen(eh_frame) + search_table_size, 1);
	put(writer, strlen(eh_frame) + search_table_size, 8);
	put(writer, search_table_size, 8);
	put_zeros(writer, 8);
	buffer_puts(&writer->bytes, eh_frame);
	put_zeros(writer, search_table_size);
}

static void unwind_data_belongs_to_the_next_load_and_moves_with_it(void **state)
{
	(void)state;
	struct writer writer = start_dump(false, 0);
	unwind_data(&writer, "rules", 20);
	load(&writer, 100, 0x1000, 0x40, "described");
	load(&writer, 100, 0x2000, 0x40, "bare");
	unwind_data(&writer, "", 20);
	load(&writer, 100, 0x3000, 0x40, "empty");
	move(&writer, 200, 0x1000, 0x8000, 0x40);
	struct jitdump *dump = finish(&writer);

	struct jit_code moved = jitdump_find(dump, 0x8010, 200);
	assert_int_equal(moved.start, 0x8000);
	assert_int_equal(moved.unwind_data->code_size, 0x40);
	assert_int_equal(moved.unwind_data->size, 5);
	assert_memory_equal(moved.unwind_data->eh_frame, "rules", 5);
	assert_null(jitdump_find(dump, 0x2000, 200).unwind_data);
	assert_null(jitdump_find(dump, 0x3000, 200).unwind_data);
	jitdump_destroy(dump);
}

struct random_load {
	uint64_t time;
	uint64_t start;
	uint64_t size;
	char name[2];
};

static void check_by_scanning(const struct jitdump *dump, const struct random_load *loads,
			      size_t count, uint64_t address, uint64_t time)
{
	struct jit_code expected = { "(none)", 0, UINT64_MAX };
	for (const struct random_load *each = loads; each < loads + count; each++) {
		if (address - each->start >= each->size)
			continue;
		if (each->time > time)
			expected.until = MIN(expected.until, each->time);
		else if (each->time >= expected.from)
			expected = (struct jit_code){ each->name, each->time, expected.until };
	}
	assert_code(jitdump_find(dump, address, time), expected.name, expected.from,
		    expected.until);
}

static void agrees_with_a_plain_scan(void **state)
{
	(void)state;
	enum { MOST_LOADS = 60, SPACE = 64, TIMES = 20 };
	struct random_load loads[MOST_LOADS];

	for (size_t count = 0; count <= MOST_LOADS; count++) {
		struct writer writer = start_dump(false, 0);
		for (size_t i = 0; i < count; i++) {
			uint64_t bits = hash_u64(count * MOST_LOADS + i);
			loads[i] = (struct random_load){ bits % TIMES,
							 (bits >> 16) % SPACE,
							 (bits >> 32) % 24,
							 { (char)('A' + i) } };
			load(&writer, loads[i].time, loads[i].start, loads[i].size, loads[i].name);
		}
		struct jitdump *dump = finish(&writer);
		for (uint64_t point = 0; point < 2 * SPACE * TIMES; point++)
			check_by_scanning(dump, loads, count, point / TIMES, point % TIMES);
		jitdump_destroy(dump);
	}
}

/* Each load covers all before it, which would be 10^10 steps for a list at each address. */
static void reads_a_large_file_of_overlapping_code(void **state)
{
	(void)state;
	enum { LOADS = 100000, MIDDLE = 1 << 20, LARGE_RECORD = 1 << 20 };
	struct writer writer = start_dump(false, 0);
	for (uint64_t i = 1; i <= LOADS; i++) {
		load(&writer, i, MIDDLE - i, 2 * i, i % 2 ? "odd" : "even");
		if (i == LOADS / 2) {
			start_record(&writer, 4, LARGE_RECORD, i);
			put_zeros(&writer, LARGE_RECORD);
		}
	}
	struct error err;
	struct jitdump *dump = jitdump_read(
		scratch_write("jit-1.dump", writer.bytes.data, writer.bytes.size), &err);
	for (uint64_t i = 1; i < LOADS; i++)
		assert_code(jitdump_find(dump, MIDDLE, i), i % 2 ? "odd" : "even", i, i + 1);
	jitdump_destroy(dump);
	buffer_deinit(&writer.bytes);
}

static void a_cut_off_file_keeps_its_whole_records(void **state)
{
	(void)state;
	struct writer writer = start_dump(false, 0);
	load(&writer, 1, 0x1000, 16, "whole");
	size_t first_end = writer.bytes.size;
	load(&writer, 2, 0x1000, 16, "cut");

	for (size_t size = 0; size < writer.bytes.size; size++) {
		struct error err;
		AUTO_FREE void *prefix = mem_copy(writer.bytes.data, size);
		struct jitdump *dump = jitdump_parse(prefix, size, &err);
		assert_int_equal(dump != NULL, size >= 40);
		if (dump)
			assert_code(jitdump_find(dump, 0x1000, 9),
				    size < first_end ? "(none)" : "whole", size >= first_end,
				    UINT64_MAX);
		jitdump_destroy(dump);
	}
	buffer_deinit(&writer.bytes);
}

static void assert_refused(struct writer *writer, const char *message)
{
	struct error err;
	assert_null(jitdump_parse(writer->bytes.data, writer->bytes.size, &err));
	assert_string_equal(err.text, message);
	buffer_deinit(&writer->bytes);
}

static void damage_is_an_error(void **state)
{
	(void)state;
	struct writer writer = start_dump(false, 0);
	writer.bytes.data[0] = 'x';
	assert_refused(&writer, "not a jitdump file");

	writer = start_dump(false, 0);
	load(&writer, 1, 0x1000, 16, "endless");
	writer.bytes.data[writer.bytes.size - 1] = 's';
	load(&writer, 2, 0x2000, 16, "next");
	assert_refused(&writer, "the record at 0x28 is damaged");

	writer = start_dump(false, 0);
	start_record(&writer, 3, (size_t)-16, 1);
	assert_refused(&writer, "the record at 0x28 is damaged");
}

static void agrees_with_the_map_that_node_writes(void **state)
{
	(void)state;
	need_program("node");
	if (!shell_succeeds("node --perf-prof --perf-basic-prof -e '"
			    "function hot(n) { return n * n }"
			    "for (let i = 0; i < 1e6; i++) hot(i);"
			    "fs.writeFileSync(\"pid\", String(process.pid))'"))
		skip();
	/* The map can be written nowhere else. */
	shell("mv /tmp/perf-$(cat pid).map map && mv jit-*.dump dump");

	struct error err;
	size_t bad_lines;
	struct jitdump *dump = jitdump_read("dump", &err);
	struct symtab *map = perf_map_read("map", &bad_lines, &err);
	assert_true(dump && map);

	size_t count;
	size_t compared = 0;
	const struct symbol *symbols = symtab_symbols(map, &count);
	for (size_t i = 0; i < count; i++) {
		const char *name = jitdump_find(dump, symbols[i].start, UINT64_MAX).name;
		if (name && strstr(name, "hot")) {
			assert_string_equal(name, symbols[i].name);
			compared++;
		}
	}
	assert_true(compared > 0);
	symtab_destroy(map);
	jitdump_destroy(dump);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(follows_loads_and_moves_in_either_byte_order),
		cmocka_unit_test(agrees_with_a_plain_scan),
		cmocka_unit_test(unwind_data_belongs_to_the_next_load_and_moves_with_it),
		scratch_test(reads_a_large_file_of_overlapping_code),
		cmocka_unit_test(a_cut_off_file_keeps_its_whole_records),
		cmocka_unit_test(damage_is_an_error),
		scratch_test(agrees_with_the_map_that_node_writes),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
