#include <sys/stat.h>
#include <sys/utsname.h>

#include "symbolize/kernel/running.h"
#include "tests/symbolize/kernel/kernels.h"

#define MODULES UINT64_C(0xffffffffc0000000)

static const char listing[] = "0000000000000000 A fixed_percpu_data\n"
			      "ffffffff81000000 T _stext\n"
			      "ffffffff81000000 T _text\n"
			      "ffffffff81000000 T startup\n"
			      "ffffffff810000f0 T __pfx_memcpy\n"
			      "ffffffff81000100 T memcpy\r\n"
			      "ffffffff81000180 t $x\n"
			      "not a line\n"
			      "ffffffff81000200 T __ia32_sys_getpid\n"
			      "ffffffff81000200 T __x64_sys_getpid\n"
			      "ffffffff81000300 W long_one\n"
			      "ffffffff81004000 T _etext\n"
			      "ffffffff81004000 T __thunks_end\n"
			      "ffffffff81008000 t setup\n"
			      "ffffffff81008000 R __init_begin\n"
			      "ffffffff81008100 D _edata\n"
			      "ffffffff81009000 B _end\n"
			      "ffffffffc0010000 t bpf_prog_1\t[bpf]\n"
			      "ffffffffc0000100 T nat_out\t[nf_nat]\n"
			      "ffffffffc0000000 t nat_in\t[nf_nat]\n"
			      "ffffffffc0020000 t other_in [nf_nat_ftp]";

static struct test_kernel load_text(const char *text, struct recorded_kernel recorded)
{
	return test_kernel_load((struct kernel_options){ scratch_write_text("given", text) },
				recorded);
}

static void functions_end_where_the_code_does(void **state)
{
	(void)state;
	static const struct {
		int64_t offset;
		const char *name;
	} expected[] = {
		{ -1, "" },
		{ 0, "startup" },
		{ 0xf0, "__pfx_memcpy" },
		{ 0x1ff, "memcpy" },
		{ 0x200, "__x64_sys_getpid" },
		{ 0x3fff, "long_one" },
		{ 0x4000, "" },
		{ 0x80ff, "setup" },
		{ 0x8100, "" },
		{ 0x1000000, "" },
	};
	AUTO_KERNEL struct test_kernel k = load_text(listing, kernel_at(KERNEL_START));

	assert_int_equal(k.warnings.list.count, 0);
	for (size_t i = 0; i < COUNT_OF(expected); i++)
		assert_string_equal(
			kernel_name(&k, KERNEL_START + (uint64_t)expected[i].offset, NULL),
			expected[i].name);

	AUTO_KERNEL struct test_kernel open_ended = load_text(
		"ffffffff81000000 T _text\nffffffff81000100 T last\n", kernel_at(KERNEL_START));
	assert_string_equal(kernel_name(&open_ended, KERNEL_START + 0x1fff, NULL), "last");
	assert_string_equal(kernel_name(&open_ended, KERNEL_START + 0x2000, NULL), "");
}

static void a_module_gets_only_its_own_names(void **state)
{
	(void)state;
	AUTO_KERNEL struct test_kernel k = load_text(listing, kernel_at(KERNEL_START));
	const char *owner;

	assert_string_equal(kernel_name(&k, MODULES, "[nf_nat]"), "nat_in");
	assert_string_equal(kernel_name(&k, MODULES + 0x5000, "/lib/nf-nat.ko.xz"), "nat_out");
	assert_string_equal(kernel_name(&k, MODULES + 0x5000, "[unlisted]"), "");
	assert_string_equal(kernel_name(&k, MODULES + 0x5000, NULL), "");
	assert_string_equal(kernel_name(&k, MODULES, "[nf_nat_ftp]"), "");
	assert_string_equal(kernel_name(&k, MODULES + 0x20000, "[nf_nat]"), "");
	assert_string_equal(kernel_name(&k, KERNEL_START, "[nf_nat]"), "");

	assert_string_equal(kernel_function_at(k.kernel, MODULES + 0x10008, NULL, &owner),
			    "bpf_prog_1");
	assert_string_equal(owner, "bpf");
	assert_non_null(kernel_function_at(k.kernel, KERNEL_START, NULL, &owner));
	assert_null(owner);
	assert_written_copy_agrees(&k, kernel_at(KERNEL_START), MODULES - 4, MODULES + 0x23000);
}

static void another_boot_is_relocated_without_its_modules(void **state)
{
	(void)state;
	for (int direction = -1; direction <= 1; direction += 2) {
		uint64_t shift = (uint64_t)direction * BOOT_SHIFT;
		struct recorded_kernel recorded = kernel_at(KERNEL_START + shift);
		recorded.map_end = recorded.anchor_address + (direction < 0 ? 0x4000 : 0x8100);
		AUTO_KERNEL struct test_kernel k = load_text(listing, recorded);

		assert_string_equal(kernel_name(&k, KERNEL_START + shift + 0x100, NULL), "memcpy");
		assert_string_equal(kernel_name(&k, MODULES, "[nf_nat]"), "");
		assert_string_equal(kernel_name(&k, MODULES + shift, "[nf_nat]"), "");
		assert_string_equal(kernel_name(&k, MODULES + shift + 0x10000, NULL), "");
		assert_written_copy_agrees(&k, recorded, recorded.anchor_address - 4,
					   recorded.anchor_address + 0xa000);
	}
}

static void assert_unusable(const char *text, struct recorded_kernel recorded, const char *cause)
{
	AUTO_KERNEL struct test_kernel k = load_text(text, recorded);

	assert_null(kernel_symbols_path(k.kernel));
	assert_string_equal(kernel_name(&k, recorded.anchor_address + 0x100, NULL), "");
	assert_warning(&k, "kernel-source", cause);
	assert_warning(&k, "kernel-symbols", "pass --kallsyms");
}

static void unusable_text_gives_no_names_and_a_remedy(void **state)
{
	(void)state;
	struct recorded_kernel smaller = kernel_at(KERNEL_START);

	smaller.map_end = KERNEL_START + 0x3000;
	assert_unusable(listing, smaller, "another kernel's");
	assert_unusable(listing, kernel_at(KERNEL_START + 0x40), "another kernel's");
	assert_unusable("0000000000000000 T _text\n0000000000000000 T memcpy\n",
			kernel_at(KERNEL_START), "kptr_restrict");
	assert_unusable("", kernel_at(KERNEL_START), "no functions");

	assert_int_equal(mkdir("symfs", 0700) || mkfifo("symfs/kallsyms", 0600), 0);
	AUTO_KERNEL struct test_kernel k =
		test_kernel_load((struct kernel_options){ "absent" }, kernel_at(KERNEL_START));
	assert_warning(&k, "kernel-source", "absent is not used");
	assert_warning(&k, "kernel-symbols", "pass --kallsyms");
}

static void lines_survive_chunk_borders_and_overlong_neighbours(void **state)
{
	(void)state;
	enum { COUNT = 20000 };
	AUTO_BUFFER struct buffer text = { 0 };

	buffer_puts(&text, "ffffffff81000000 T _text\n");
	for (unsigned i = 1; i <= COUNT; i++) {
		buffer_printf(&text, "ffffffff81%05x0 t f%u\n", i, i);
		if (i % 5000 == 0)
			buffer_printf(&text, "ffffffff81%05x8 t %0*d\n", i, (int)i * 9, 0);
	}
	AUTO_KERNEL struct test_kernel k = load_text(buffer_text(&text), kernel_at(KERNEL_START));
	for (unsigned i = 1; i <= COUNT; i++) {
		AUTO_FREE char *name = mem_printf("f%u", i);
		assert_string_equal(kernel_name(&k, KERNEL_START + 16 * i + 9, NULL), name);
	}
}

static void assert_source(struct kernel_options options, struct recorded_kernel recorded,
			  const char *path)
{
	AUTO_KERNEL struct test_kernel k = test_kernel_load(options, recorded);
	const char *used = kernel_symbols_path(k.kernel);

	assert_string_equal(used ? used : "none", path ? path : "none");
	array_for_each (attempt, &kernel_files(k.kernel)->attempts)
		assert_int_equal(attempt->outcome == ATTEMPT_USED, attempt->path == used);
}

static void sources_are_tried_in_order(void **state)
{
	(void)state;
	const struct kernel_options none = { 0 };
	struct recorded_kernel recorded = kernel_at(KERNEL_START);

	const char *old_cache = scratch_write_text("home/.debug/" ID_A_LINK, listing);
	assert_source(none, recorded, old_cache);
	shell("rm '%s'", old_cache);
	const char *cache = scratch_write_text("home/.debug/" ID_A_LINK "/kallsyms", listing);
	assert_source(none, recorded, cache);
	scratch_write_text("symfs/kallsyms", "ffffffff82000000 T _text\n");
	assert_source(none, recorded, cache); /* the one of the right boot */
	scratch_write_text("symfs/kallsyms", listing);
	assert_source(none, recorded, "symfs/kallsyms");
	recorded.kallsyms = listing;
	recorded.kallsyms_size = strlen(listing);
	assert_source(none, recorded, "[embedded kallsyms]");
	scratch_write_text("given", "ffffffff82000000 T _text\n");
	assert_source((struct kernel_options){ "given" }, recorded, "given");
}

static void simpleperf_anchors_at_stext_or_not_at_all(void **state)
{
	(void)state;
	struct recorded_kernel recorded = kernel_at(KERNEL_START + BOOT_SHIFT);

	scratch_write_text("symfs/kallsyms", listing);
	recorded.anchor_symbol = "_stext";
	AUTO_KERNEL struct test_kernel anchored =
		test_kernel_load((struct kernel_options){ 0 }, recorded);
	assert_string_equal(kernel_name(&anchored, recorded.anchor_address + 0x100, NULL),
			    "memcpy");

	recorded.anchor_address = 0;
	AUTO_KERNEL struct test_kernel loose =
		test_kernel_load((struct kernel_options){ 0 }, recorded);
	assert_string_equal(kernel_name(&loose, KERNEL_START + 0x100, NULL), "memcpy");
	assert_int_equal(loose.warnings.list.count, 0);

	shell("mkdir -p home/.debug/" ID_A_LINK " && mv symfs/kallsyms home/.debug/" ID_A_LINK);
	AUTO_KERNEL struct test_kernel cached =
		test_kernel_load((struct kernel_options){ 0 }, recorded);
	assert_warning(&cached, "kernel-unanchored", "kptr_restrict");
}

static void the_running_kernel_serves_only_its_own_recordings(void **state)
{
	(void)state;
	const struct kernel_options none = { 0 };
	const char *start =
		shell("awk '$3 == \"_stext\" { print $1; exit }' /proc/kallsyms || true");
	struct recorded_kernel recorded = kernel_at(strtoull(start, NULL, 16));
	struct utsname host;

	if (!recorded.anchor_address || !running_kernel_build_id().size)
		skip();
	assert_int_equal(uname(&host), 0);
	recorded.anchor_symbol = "_stext";
	recorded.release = host.release;
	recorded.hostname = host.nodename;
	assert_source(none, recorded, NULL);
	assert_false(kernel_is_running_here(&recorded));

	recorded.build_id = (struct build_id){ 0 };
	assert_true(kernel_is_running_here(&recorded));
	recorded.hostname = "elsewhere";
	assert_source(none, recorded, "/proc/kallsyms");
	recorded.anchor_address += BOOT_SHIFT;
	assert_source(none, recorded, NULL);

	recorded.build_id = running_kernel_build_id();
	assert_source(none, recorded, "/proc/kallsyms");
	assert_false(kernel_is_running_here(&recorded));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(functions_end_where_the_code_does),
		scratch_test(a_module_gets_only_its_own_names),
		scratch_test(another_boot_is_relocated_without_its_modules),
		scratch_test(unusable_text_gives_no_names_and_a_remedy),
		scratch_test(lines_survive_chunk_borders_and_overlong_neighbours),
		scratch_test(sources_are_tried_in_order),
		scratch_test(simpleperf_anchors_at_stext_or_not_at_all),
		scratch_test(the_running_kernel_serves_only_its_own_recordings),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
