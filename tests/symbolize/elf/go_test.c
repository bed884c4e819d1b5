/* Stripped Go binaries: one from the installed Go, and each older table written in assembly. */
#include "tests/symbolize/elf/binaries.h"

static const char code[] =
	".text; .globl _start; _start: .skip 32\n"
	"one: .skip 16; two: .skip 48; end: .skip 16\n"
	".section .go.buildinfo, \"a\"; .byte 0\n"
	".macro header magic\n"
	"	.balign 8; table: .long \\magic; .byte 0, 0, 1, 8\n"
	".endm\n"
	".macro names\n"
	"	names: .asciz \"main.one\"; second: .asciz \"main.(*T).two\"; .balign 8\n"
	".endm\n";

static const char go_1_2[] =
	"header 0xfffffffb; .quad 2, one, a - table, two, b - table, end\n"
	"a: .quad one; .long names - table; b: .quad two; .long second - table\n"
	"names\n";
static const char go_1_16[] =
	"header 0xfffffffa; .quad 2, 0, names - table, 0, 0, 0, list - table\n"
	"names; list: .quad one, a - list, two, b - list, end\n"
	"a: .quad one; .long 0; b: .quad two; .long second - names\n";

#define RELATIVE_TABLE(magic, count, text_start)             \
	"header " magic "; .quad " count ", 0, " text_start  \
	", names - table, 0, 0, 0, list - table\n"           \
	"names; list: .long 0, a - list, 16, b - list, 64\n" \
	"a: .long 0, 0; b: .long 16, second - names\n"

static struct loaded link_table(const char *flags, const char *section, const char *table)
{
	AUTO_FREE char *source = mem_printf("%s.section %s, \"aw\"\n%s", code, section, table);

	need_program("cc");
	scratch_write_text("go.s", source);
	shell("cc -nostdlib %s go.s -o go", flags);
	return load(derive(STRIP, "go", "stripped"));
}

static void check_table(const char *flags, const char *section, const char *table)
{
	AUTO_LOADED struct loaded loaded = link_table(flags, section, table);
	uint64_t one = address_of("go", "one");

	assert_string_equal(name_at(loaded.symbols, one - 1), "");
	assert_string_equal(name_at(loaded.symbols, one + 15), "main.one");
	assert_string_equal(name_at(loaded.symbols, one + 16), "main.(*T).two");
	assert_string_equal(name_at(loaded.symbols, one + 63), "main.(*T).two");
	assert_string_equal(name_at(loaded.symbols, one + 64), "");
}

static const char go_1_26[] = RELATIVE_TABLE("0xfffffff1", "2", "0") //
	".section .go.module, \"aw\"; .balign 8; .quad table; .skip 21 * 8; .quad one\n";

static void every_layout_is_read(void **state)
{
	(void)state;
	check_table("-no-pie", ".gopclntab", go_1_2);
	check_table("-no-pie", ".gopclntab", go_1_16);
	check_table("-no-pie", ".gopclntab", RELATIVE_TABLE("0xfffffff0", "2", "one"));
	check_table("-no-pie", ".gopclntab", RELATIVE_TABLE("0xfffffff1", "2", "one"));
	check_table("-no-pie", ".gopclntab", go_1_26);
}

static void position_independent_tables_are_found_and_relocated(void **state)
{
	(void)state;
	need_program("ld.lld");
	check_table("-pie -fuse-ld=lld", ".data.rel.ro",
		    ".quad -1, -5\n" RELATIVE_TABLE("0xfffffff1", "2", "one"));
	check_table("-pie -fuse-ld=lld", ".gopclntab", go_1_26);
}

static void assert_table_fails(const char *table, const char *cause)
{
	AUTO_LOADED struct loaded loaded = link_table("-no-pie", ".gopclntab", table);

	assert_null(loaded.symbols);
	assert_contains(loaded.err.text, cause);
}

static void bad_tables_give_no_names(void **state)
{
	(void)state;
	assert_table_fails(RELATIVE_TABLE("0xfffffff1", "-1", "one"), "damaged");
	assert_table_fails(RELATIVE_TABLE("0xfffffff1", "2", "0"), "start of its Go code");
	assert_table_fails(RELATIVE_TABLE("0xfffffff7", "2", "one"), "unknown layout");
}

static void a_real_binary_keeps_its_names_when_stripped(void **state)
{
	(void)state;
	need_program("go");
	scratch_write_text("main.go", "package main\nfunc main() { println(1) }\n");
	shell("GOTOOLCHAIN=local GOCACHE=\"$PWD/cache\" CGO_ENABLED=0 go build -o program main.go");

	AUTO_LOADED struct loaded loaded = load(derive(STRIP, "program", "stripped"));
	assert_string_equal(name_at(loaded.symbols, address_of("program", "main.main")),
			    "main.main");
	assert_string_equal(name_at(loaded.symbols, address_of("program", "runtime.mallocgc") + 9),
			    "runtime.mallocgc");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(every_layout_is_read),
		scratch_test(position_independent_tables_are_found_and_relocated),
		scratch_test(bad_tables_give_no_names),
		scratch_test(a_real_binary_keeps_its_names_when_stripped),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
