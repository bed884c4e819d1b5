#include "tests/support/scratch.h"

#include <string.h>

#include "symbolize/runtime/runtime.h"

static const char *name_at(const struct symtab *symbols, uint64_t address)
{
	const struct symbol *symbol = symtab_find(symbols, address);
	return symbol ? symbol->name : "(none)";
}

static struct symtab *parse(const char *text, size_t expected_bad_lines)
{
	size_t bad_lines;
	struct symtab *symbols = perf_map_parse(text, strlen(text), &bad_lines);
	assert_int_equal(bad_lines, expected_bad_lines);
	return symbols;
}

static void reads_what_runtimes_write(void **state)
{
	(void)state;
	struct symtab *symbols = parse("1000 10 JS:*draw /app/my game.js:3\n"
				       "0x00007F0000002000 0X20 void Game.tick(int, long)\r\n"
				       "\n"
				       "3000\t8\t \tdead beef\n"
				       "ffffffffffffff00 10 top",
				       0);
	assert_string_equal(name_at(symbols, 0x100f), "JS:*draw /app/my game.js:3");
	assert_string_equal(name_at(symbols, 0x1010), "(none)");
	assert_string_equal(name_at(symbols, 0x7f000000201f), "void Game.tick(int, long)");
	assert_string_equal(name_at(symbols, 0x3000), "dead beef");
	assert_string_equal(name_at(symbols, 0xffffffffffffff00), "top");
	symtab_destroy(symbols);
}

static void a_later_line_wins_and_an_empty_one_covers_nothing(void **state)
{
	(void)state;
	struct symtab *symbols =
		parse("1000 100 old\n1040 20 new\n1080 0 empty\n2000 10 last\n", 0);
	assert_string_equal(name_at(symbols, 0x103f), "old");
	assert_string_equal(name_at(symbols, 0x1040), "new");
	assert_string_equal(name_at(symbols, 0x1080), "old");
	assert_string_equal(name_at(symbols, 0x1100), "(none)");
	symtab_destroy(symbols);
}

static void bad_lines_are_counted_and_cost_nothing_else(void **state)
{
	(void)state;
	struct symtab *symbols = parse("hello world again\n"
				       "1000 10\n"
				       "1000 10x name\n"
				       "0x 10 name\n"
				       "-1000 10 name\n"
				       "10000000000001000 10 name\n"
				       "1000 100000000 name\n"
				       "ffffffffffffffff 2000 name\n"
				       "2000 10 good\n"
				       "3000 1",
				       9);
	size_t count;
	assert_string_equal(symtab_symbols(symbols, &count)->name, "good");
	assert_int_equal(count, 1);
	symtab_destroy(symbols);
}

static void a_large_file_is_read_across_pieces(void **state)
{
	(void)state;
	enum { LINES = 100000, OVERLONG = 5 * RUNTIME_MAX_NAME };
	AUTO_BUFFER struct buffer text = { 0 };
	for (unsigned i = 1; i <= LINES; i++) {
		buffer_printf(&text, "%x 10 function %u\n", i * 16, i);
		/* Any piece of this one would pass for a line. */
		for (size_t size = 0; i == LINES / 2 && size < OVERLONG; size += 3)
			buffer_puts(&text, size + 3 < OVERLONG ? "10 " : "x\n");
	}

	struct error err;
	size_t bad_lines;
	struct symtab *symbols =
		perf_map_read(scratch_write("perf-1.map", text.data, text.size), &bad_lines, &err);
	assert_int_equal(bad_lines, 1);
	for (unsigned i = 1; i <= LINES; i++) {
		AUTO_FREE char *expected = mem_printf("function %u", i);
		assert_string_equal(name_at(symbols, i * 16), expected);
	}
	symtab_destroy(symbols);
}

static void a_fifo_is_refused(void **state)
{
	(void)state;
	struct error err;
	size_t bad_lines;
	shell("mkfifo perf-1.map");
	assert_null(perf_map_read("perf-1.map", &bad_lines, &err));
	assert_string_equal(err.text, "not a regular file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_what_runtimes_write),
		cmocka_unit_test(a_later_line_wins_and_an_empty_one_covers_nothing),
		cmocka_unit_test(bad_lines_are_counted_and_cost_nothing_else),
		scratch_test(a_large_file_is_read_across_pieces),
		scratch_test(a_fifo_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
