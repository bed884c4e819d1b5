/* Kernel images and module files, stood in for by a few lines of assembly. */
#include "tests/symbolize/kernel/kernels.h"

static const uint64_t booted_at = KERNEL_START + BOOT_SHIFT;
static const char listing[] = "ffffffff81200000 T _text\n"
			      "ffffffff81200000 T _stext\n"
			      "ffffffff81200010 T listed_name\n"
			      "ffffffffc0000000 t nat_in\t[nf_nat]\n";

static void build(const char *name, const char *flags, const char *code)
{
	AUTO_FREE char *source =
		mem_printf(".macro function name\n"
			   "	.type \\name, %%function; .size \\name, 16; \\name: .skip 16\n"
			   ".endm\n%s\n",
			   code);

	need_program("cc");
	scratch_write_text("code.s", source);
	shell("cc %s code.s -o '%s'", flags, scratch_write_text(name, ""));
}

static void build_vmlinux(const char *name, const char *id)
{
	AUTO_FREE char *flags = mem_printf(
		"-nostdlib -static -no-pie -Wl,-e,_text,-Ttext=0xffffffff81000000,--build-id=0x%s",
		id);

	build(name, flags,
	      ".text; .globl _text; _text: function startup; function schedule; .skip 16\n"
	      "function last; _etext: .skip 16");
}

static void a_given_image_is_relocated(void **state)
{
	(void)state;
	struct recorded_kernel recorded = kernel_at(booted_at);
	uint64_t vaddr;

	build_vmlinux("image", ID_A);
	scratch_write_text("symfs/kallsyms", listing);
	AUTO_KERNEL struct test_kernel k =
		test_kernel_load((struct kernel_options){ .vmlinux = "image" }, recorded);
	assert_int_equal(k.warnings.list.count, 0);
	assert_string_equal(kernel_symbols_path(k.kernel), "image");
	assert_string_equal(kernel_name(&k, booted_at + 31, NULL), "schedule");
	assert_string_equal(kernel_name(&k, booted_at + 32, NULL), "");
	assert_string_equal(kernel_name(&k, booted_at + 16, "[nf_nat]"), "");
	assert_string_equal(kernel_name(&k, 0xffffffffc0000000, "[nf_nat]"), "nat_in");
	assert_true(kernel_address_to_vaddr(k.kernel, booted_at + 16, &vaddr));
	assert_int_equal(vaddr, address_of("image", "schedule"));
	assert_written_copy_agrees(&k, recorded, booted_at - 4, booted_at + 63);
}

static void an_image_is_found_by_id(void **state)
{
	(void)state;
	static const char *const places[] = {
		"symfs/vmlinux",
		"symfs/boot/vmlinux-0.0-demo",
		"symfs/usr/lib/debug/lib/modules/0.0-demo/vmlinux",
		"symfs/usr/lib/debug/" ID_A_LINK ".debug",
	};

	build_vmlinux("image", ID_A);
	build_vmlinux("symfs/boot/vmlinux", ID_B);
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		derive("cp", "image", places[i]);
		AUTO_KERNEL struct test_kernel k =
			test_kernel_load((struct kernel_options){ 0 }, kernel_at(booted_at));
		assert_string_equal(kernel_name(&k, booted_at + 16, NULL), "schedule");
		assert_file(kernel_files(k.kernel)->symbols, places[i]);
		shell("rm '%s'", places[i]);
	}

	derive("cp", "image", places[0]);
	AUTO_KERNEL struct test_kernel chosen =
		test_kernel_load((struct kernel_options){ scratch_write_text("given", listing) },
				 kernel_at(booted_at));
	assert_string_equal(kernel_name(&chosen, booted_at + 16, NULL), "listed_name");
}

static void assert_image_refused(const char *path, const char *cause)
{
	AUTO_KERNEL struct test_kernel k =
		test_kernel_load((struct kernel_options){ .vmlinux = path }, kernel_at(booted_at));
	uint64_t vaddr;

	assert_warning(&k, "kernel-source", cause);
	assert_string_equal(kernel_name(&k, booted_at + 16, NULL), "listed_name");
	assert_false(kernel_address_to_vaddr(k.kernel, booted_at, &vaddr));
	assert_null(kernel_files(k.kernel)->runtime);
}

static void a_wrong_image_is_refused_and_kallsyms_stands_in(void **state)
{
	(void)state;
	scratch_write_text("symfs/kallsyms", listing);
	build_vmlinux("image", ID_A);
	build_vmlinux("other", ID_B);
	assert_image_refused("other", ID_B ", and the recorded kernel's is " ID_A);
	assert_image_refused(derive(STRIP, "image", "stripped"), "no symbol table");
	assert_image_refused(derive("objcopy -N _text", "image", "loose"), "lacks _text");
	assert_image_refused("code.s", "not an ELF file");
	assert_image_refused("absent", "no such file");
}

static void without_an_anchor_kallsyms_places_the_image(void **state)
{
	(void)state;
	struct kernel_options options = { .vmlinux = "image" };
	struct recorded_kernel recorded = kernel_at(0);

	build_vmlinux("image", ID_A);
	AUTO_KERNEL struct test_kernel unmoved = test_kernel_load(options, recorded);
	assert_string_equal(kernel_name(&unmoved, KERNEL_START + 16, NULL), "schedule");
	assert_warning(&unmoved, "kernel-unanchored", "image");

	recorded.kallsyms = listing;
	recorded.kallsyms_size = strlen(listing);
	AUTO_KERNEL struct test_kernel moved = test_kernel_load(options, recorded);
	assert_string_equal(kernel_name(&moved, booted_at + 16, NULL), "schedule");
	assert_int_equal(moved.warnings.list.count, 0);
}

static struct loaded load_module(const char *path)
{
	struct loaded loaded = { .files.symbols = open_elf(path) };

	loaded.symbols = kernel_module_read_symbols(loaded.files.symbols, &loaded.err);
	return loaded;
}

static void module_code_is_laid_out_as_the_loader_does(void **state)
{
	(void)state;
	need_program("xz");
	build("m.ko", "-c",
	      ".text; function first; function second\n"
	      ".section .init.text, \"ax\"; function freed_after_loading\n"
	      ".section .text.unlikely, \"ax\"; .balign 64; cold: .skip 16\n"
	      ".section .plt, \"ax\"; .byte 0\n"
	      ".section .text.late, \"ax\"; function unplaced");
	shell("xz m.ko");
	AUTO_LOADED struct loaded module = load_module("m.ko.xz");
	size_t count;

	assert_string_equal(name_at(module.symbols, 0), "first");
	assert_string_equal(name_at(module.symbols, 31), "second");
	assert_string_equal(name_at(module.symbols, 32), "");
	assert_string_equal(name_at(module.symbols, 79), "cold");
	assert_string_equal(name_at(module.symbols, 80), "");
	symtab_symbols(module.symbols, &count);
	assert_int_equal(count, 3);
}

static void modules_that_cannot_be_placed_say_why(void **state)
{
	(void)state;
	build("m.ko", "-c", ".section .plt, \"ax\"; .byte 0; .section .text.a, \"ax\"; function a");
	build_vmlinux("image", ID_A);
	AUTO_LOADED struct loaded module = load_module("m.ko");
	AUTO_LOADED struct loaded image = load_module("image");

	assert_true(!module.symbols && !image.symbols);
	assert_int_equal(module.err.kind, ERROR_UNPLACED);
	assert_contains(image.err.text, "image: not a kernel module");
}

static void sections_beyond_the_sixteen_bit_index_are_read(void **state)
{
	(void)state;
	build("m.ko", "-c",
	      ".macro filler; .section .filler.\\@, \"a\"; .endm; .rept 65300; filler; .endr\n"
	      ".section .text.far, \"ax\"; function far");
	AUTO_LOADED struct loaded module = load_module("m.ko");
	assert_string_equal(name_at(module.symbols, 0), "far");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_given_image_is_relocated),
		scratch_test(an_image_is_found_by_id),
		scratch_test(a_wrong_image_is_refused_and_kallsyms_stands_in),
		scratch_test(without_an_anchor_kallsyms_places_the_image),
		scratch_test(module_code_is_laid_out_as_the_loader_does),
		scratch_test(modules_that_cannot_be_placed_say_why),
		scratch_test(sections_beyond_the_sixteen_bit_index_are_read),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
