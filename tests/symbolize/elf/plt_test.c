/* Each caller's branch, as a disassembler sees it, must lead to a stub named for its callee. */
#include "tests/symbolize/elf/binaries.h"

static const char source[] =
	"#define CALLER(name) int name(void); int call_##name(void) { return name() + 1; }\n"
	"CALLER(first) CALLER(second) CALLER(taken) CALLER(last)\n"
	/* On x86, GNU ld puts the stub of a function whose address is taken into .plt.got. */
	"void *take(void) { return taken; }\n"
	"static void *resolve(void) { return take; }\n"
	"int chosen(void) __attribute__((ifunc(\"resolve\"), visibility(\"hidden\")));\n"
	"int call_chosen(void) { return chosen() + 1; }\n";

struct form {
	const char *compiling;
	const char *linking;
};

static uint64_t branch_target(const char *triple, const char *callee)
{
	const char *hex = shell("%s-objdump --no-show-raw-insn --disassemble=call_%s linked | "
				"awk '$2 ~ /^(call|blx?)$/ { target = $3 } END { print target }'",
				triple, callee);

	assert_true(*hex);
	return strtoull(hex, NULL, 16);
}

static void check_form(const char *triple, const char *linker, struct form form)
{
	static const char *const callees[] = { "first", "second", "taken", "last", "chosen" };

	shell("%s-gcc -O1 %s -c calls.c && %s %s calls.o callees.so -o linked", triple,
	      form.compiling, linker, form.linking);
	AUTO_LOADED struct loaded loaded = load("linked");
	for (size_t i = 0; i < COUNT_OF(callees); i++) {
		AUTO_FREE char *expected = mem_printf("%s@plt", callees[i]);
		uint64_t stub = branch_target(triple, callees[i]);
		if (strcmp(name_at(loaded.symbols, stub), expected) != 0)
			fail_msg("%s %s: \"%s\" is not %s", linker, form.linking,
				 name_at(loaded.symbols, stub), expected);
		assert_string_equal(name_at(loaded.symbols, stub + 7), expected);
	}
	uint64_t header = elf_file_section(loaded.files.runtime, ".plt")->elf_vaddr;
	assert_string_equal(name_at(loaded.symbols, header + 8), "@plt");
}

/* `special` are the forms that only this target and linker have, up to one without flags. */
static void check_target(const char *triple, const char *linker, const struct form *special)
{
	static const struct form usual[] = {
		{ "-fPIC", "-shared" },
		{ "-fPIC", "-shared -z now" },
		{ "-fno-pic", "-e take" },
	};
	AUTO_FREE char *compiler = mem_printf("%s-gcc", triple);
	AUTO_FREE char *program = mem_strndup(linker, strcspn(linker, " "));

	need_program(compiler);
	need_program(program);
	scratch_write_text("calls.c", source);
	scratch_write_text("callees.c",
			   "void first(){} void second(){} void taken(){} void last(){}");
	shell("%s -shared -fPIC -nostdlib callees.c -o callees.so", compiler);
	for (size_t i = 0; i < COUNT_OF(usual); i++)
		check_form(triple, linker, usual[i]);
	for (; special && special->linking; special++)
		check_form(triple, linker, *special);
}

static const struct form with_ibt[] = { { "-fPIC -fcf-protection", "-shared" }, { 0 } };

static void x86_64_by_gnu_ld(void **state)
{
	(void)state;
	check_target("x86_64-linux-gnu", "x86_64-linux-gnu-ld.bfd", with_ibt);
}

static void x86_64_by_gold(void **state)
{
	(void)state;
	check_target("x86_64-linux-gnu", "x86_64-linux-gnu-ld.gold", NULL);
}

static void x86_64_by_lld(void **state)
{
	(void)state;
	check_target("x86_64-linux-gnu", "ld.lld", with_ibt);
}

static void x86_64_by_lld_with_retpolines(void **state)
{
	(void)state;
	check_target("x86_64-linux-gnu", "ld.lld -z retpolineplt", NULL);
}

static void every_target_by_mold(void **state)
{
	(void)state;
	check_target("x86_64-linux-gnu", "mold", with_ibt);
	check_target("i686-linux-gnu", "mold", NULL);
	check_target("aarch64-linux-gnu", "mold", NULL);
	check_target("arm-linux-gnueabihf", "mold", NULL);
}

static void other_targets_by_gold(void **state)
{
	(void)state;
	check_target("i686-linux-gnu", "i686-linux-gnu-ld.gold", NULL);
	check_target("aarch64-linux-gnu", "aarch64-linux-gnu-ld.gold", NULL);
	check_target("arm-linux-gnueabihf", "arm-linux-gnueabihf-ld.gold", NULL);
}

static void i386_by_gnu_ld(void **state)
{
	(void)state;
	check_target("i686-linux-gnu", "i686-linux-gnu-ld.bfd", with_ibt);
}

static void i386_by_lld(void **state)
{
	(void)state;
	check_target("i686-linux-gnu", "ld.lld", with_ibt);
}

static const struct form with_bti_and_pac[] = {
	{ "-fno-pic -mbranch-protection=standard", "-e take" },
	{ "-fPIC -mbranch-protection=standard", "-shared -z pac-plt" },
	{ 0 },
};

static void arm64_by_gnu_ld(void **state)
{
	(void)state;
	check_target("aarch64-linux-gnu", "aarch64-linux-gnu-ld.bfd", with_bti_and_pac);
}

static void arm64_by_lld(void **state)
{
	(void)state;
	check_target("aarch64-linux-gnu", "ld.lld", with_bti_and_pac);
}

static void arm_by_gnu_ld(void **state)
{
	(void)state;
	check_target("arm-linux-gnueabihf", "arm-linux-gnueabihf-ld.bfd",
		     (struct form[]){ { "-fPIC -marm", "-shared --long-plt" }, { 0 } });
}

static void arm_by_lld(void **state)
{
	(void)state;
	check_target("arm-linux-gnueabihf", "ld.lld",
		     (struct form[]){ { "-fPIC", "-shared --section-start=.got.plt=0x40000000" },
				      { 0 } });
}

static void stubs_with_an_unknown_target_are_plain(void **state)
{
	(void)state;
	const char *triple = "x86_64-linux-gnu";

	need_program("x86_64-linux-gnu-gcc");
	scratch_write_text("calls.c", source);
	shell("%s-gcc -shared -fPIC -nostdlib calls.c -o linked && %s-strip linked -o stripped && "
	      "%s-" KEEP_DEBUG " linked debug",
	      triple, triple, triple);
	AUTO_LOADED struct loaded stripped = load("stripped");
	AUTO_LOADED struct loaded debug = load("debug");
	assert_string_equal(name_at(stripped.symbols, branch_target(triple, "first")), "first@plt");
	assert_string_equal(name_at(stripped.symbols, branch_target(triple, "chosen")), "@plt");
	assert_string_equal(name_at(debug.symbols, branch_target(triple, "first")), "@plt");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(x86_64_by_gnu_ld),
		scratch_test(x86_64_by_gold),
		scratch_test(x86_64_by_lld),
		scratch_test(x86_64_by_lld_with_retpolines),
		scratch_test(every_target_by_mold),
		scratch_test(other_targets_by_gold),
		scratch_test(i386_by_gnu_ld),
		scratch_test(i386_by_lld),
		scratch_test(arm64_by_gnu_ld),
		scratch_test(arm64_by_lld),
		scratch_test(arm_by_gnu_ld),
		scratch_test(arm_by_lld),
		scratch_test(stubs_with_an_unknown_target_are_plain),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
