#include "tests/symbolize/elf/binaries.h"

/* Assembly for any target, in which each symbol has 16 bytes. */
static const char macros[] =
	".macro function name, binding=globl, type=function\n"
	"	.\\binding \\name; .type \\name, %\\type; .size \\name, 16; \\name:\n"
	".endm\n"
	".text\n";

static const char *assemble(const char *compiler, const char *flags, const char *code)
{
	AUTO_FREE char *source = mem_printf("%s%s", macros, code);

	need_program(compiler);
	scratch_write_text("code.s", source);
	shell("%s -shared -nostdlib %s code.s -o code.so", compiler, flags);
	return "code.so";
}

/* The names of successive runs of 16 bytes from the start of .text, with "-" for none. */
static void assert_names(const char *path, const char *expected)
{
	AUTO_LOADED struct loaded loaded = load(path);
	AUTO_BUFFER struct buffer names = { 0 };
	uint64_t address = elf_file_section(loaded.files.runtime, ".text")->elf_vaddr;

	if (!loaded.symbols)
		fail_msg("%s", loaded.err.text);
	for (const char *word = expected; word; word = strchr(word + 1, ' '), address += 16) {
		const char *name = name_at(loaded.symbols, address);
		assert_string_equal(name_at(loaded.symbols, address + 15), name);
		buffer_printf(&names, "%s%s", names.size ? " " : "", *name ? name : "-");
	}
	assert_string_equal(buffer_text(&names), expected);
}

static void aliases_rank_as_in_perf(void **state)
{
	(void)state;
	assert_names(assemble("cc", "",
			      ".globl sizeless; .type sizeless, %function; sizeless:\n"
			      "function __sized, local; .skip 16\n"
			      "function untyped, globl, notype; function _typed; .skip 16\n"
			      "function weakling, weak; function _local, local; .skip 16\n"
			      "function only_here, local; function _global; .skip 16\n"
			      "function _underscored; function bare; .skip 16\n"
			      "function brief; function the_longer; .skip 16\n"),
		     "__sized _typed _local _global bare the_longer -");
}

static void labels_name_only_what_no_function_covers(void **state)
{
	(void)state;
	assert_names(assemble("cc", "",
			      "function outer; .skip 16; loop: .skip 16\n"
			      "function inner, local; .skip 32; .size outer, 64\n"
			      "routine: .skip 32\n"
			      "function table, local, object; .skip 16\n"
			      "function chooser, globl, gnu_indirect_function; .skip 32\n"
			      "last: .skip 16; at_the_end:\n"
			      ".section .more, \"ax\"; .skip 32; function far; .skip 16\n"
			      ".data; variable: .skip 16\n"),
		     "outer outer inner outer routine routine - chooser - last - - far -");
}

static void no_symbol_runs_past_its_section(void **state)
{
	(void)state;
	assert_names(assemble("cc", "",
			      "function boastful; .skip 16; .size boastful, 999\n"
			      ".section .more, \"ax\"; .skip 16\n"),
		     "boastful -");
}

static void versions_are_dropped(void **state)
{
	(void)state;
	scratch_write_text("versions", "V1 {}; V2 {} V1;\n");
	assemble("cc", "-Wl,--version-script=versions",
		 "function _old; .skip 16; function _new; .skip 16\n"
		 ".symver _old, copy@V1; .symver _new, copy@@V2\n");
	assert_names("code.so", "copy copy");
	assert_names(derive(STRIP, "code.so", "stripped.so"), "copy copy");
}

static const char two_functions[] = "function shown; .skip 16; function hidden, local; .skip 16\n";

static void mini_debug_info_adds_to_the_exported_symbols(void **state)
{
	(void)state;
	need_program("xz");
	assert_names(derive(STRIP, assemble("cc", "", two_functions), "stripped.so"), "shown -");
	shell(KEEP_DEBUG " code.so mini && objcopy -S -K hidden mini && xz mini && "
			 "head -c 100 mini.xz >cut.xz");
	assert_names(
		derive("objcopy --add-section .gnu_debugdata=mini.xz", "stripped.so", "mini.so"),
		"shown hidden");

	AUTO_LOADED struct loaded cut = load(
		derive("objcopy --add-section .gnu_debugdata=cut.xz", "stripped.so", "cut.so"));
	assert_null(cut.symbols);
	assert_contains(cut.err.text, "cut.so: .gnu_debugdata: the xz data is damaged");
}

static void unterminated_names_are_damage(void **state)
{
	(void)state;
	struct elf_file *file = open_elf(assemble("cc", "", two_functions));
	const struct elf_section *names = elf_file_section(file, ".strtab");
	size_t size;

	patch_file("code.so",
		   (size_t)(names->bytes - elf_file_bytes(file, &size)) + names->size - 1, "x", 1);
	elf_file_close(file);
	AUTO_LOADED struct loaded loaded = load("code.so");
	assert_null(loaded.symbols);
	assert_contains(loaded.err.text, "damaged");
}

static void check_both_byte_orders(const char *compiler, const char *code, const char *expected)
{
	assert_names(assemble(compiler, "-mlittle-endian", code), expected);
	assert_names(assemble(compiler, "-mbig-endian", code), expected);
}

static void arm_loses_its_thumb_bit_and_mapping_symbols(void **state)
{
	(void)state;
	check_both_byte_orders("arm-linux-gnueabihf-gcc",
			       ".syntax unified; .thumb; .thumb_func\n"
			       "function thumb; .rept 8; nop.n; .endr\n"
			       ".arm; label: .rept 4; nop; .endr; .word 1, 2, 3, 4\n",
			       "thumb label label -");
}

static void arm64_loses_its_mapping_symbols(void **state)
{
	(void)state;
	check_both_byte_orders("aarch64-linux-gnu-gcc",
			       "label: .word 1, 2, 3, 4; .rept 4; nop; .endr\n"
			       "function sized; .skip 16\n",
			       "label label sized -");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(aliases_rank_as_in_perf),
		scratch_test(labels_name_only_what_no_function_covers),
		scratch_test(no_symbol_runs_past_its_section),
		scratch_test(versions_are_dropped),
		scratch_test(mini_debug_info_adds_to_the_exported_symbols),
		scratch_test(unterminated_names_are_damage),
		scratch_test(arm_loses_its_thumb_bit_and_mapping_symbols),
		scratch_test(arm64_loses_its_mapping_symbols),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
