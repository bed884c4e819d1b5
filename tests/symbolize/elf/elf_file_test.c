#include <sys/stat.h>

#include "base/hash.h"
#include "symbolize/elf/zip_entry.h"
#include "tests/symbolize/elf/binaries.h"

static void assert_refused(const char *path, const char *cause)
{
	struct error err;

	assert_null(elf_file_open(path, &err));
	assert_contains(err.text, cause);
}

static void assert_is_the_library(const char *path)
{
	AUTO_LOADED struct loaded loaded = load(path);

	assert_string_equal(build_id_format(elf_file_build_id(loaded.files.runtime)).hex, ID_A);
	assert_string_equal(elf_file_soname(loaded.files.runtime), "libdemo.so.1");
	assert_string_equal(name_at(loaded.symbols, address_of("lib.so", "hidden")), "hidden");
}

static void a_plain_file_tells_its_identity(void **state)
{
	(void)state;
	assert_is_the_library(build_library("lib.so", ID_A));
}

static void what_is_no_elf_file_is_refused(void **state)
{
	(void)state;
	assert_int_equal(mkfifo("fifo", 0600), 0);
	assert_refused("fifo", "not a regular file");
	assert_refused("fifo!/lib.so", "not a regular file");
	assert_refused("/dev/null", "not a regular file");
	assert_refused(".", "not a regular file");
	assert_refused("absent", "cannot open");
	assert_refused(scratch_write_text("empty", ""), "not an ELF file");
	assert_refused(scratch_write_text("script", "#!/bin/sh\n"), "not an ELF file");
	assert_refused(scratch_write_text("stub", "\177ELF"), "damaged");
	shell("head -c 3000 '%s' >cut", build_library("lib.so", ID_A));
	assert_refused("cut", "cut short");
}

static void check_packing(const char *program)
{
	need_program(program);
	build_library("lib.so", ID_A);
	shell("%s <lib.so >packed && head -c 200 packed >cut && %s <library.c >text", program,
	      program);
	assert_is_the_library("packed");
	assert_refused("cut", "damaged or cut short");
	assert_refused("text", "not an ELF file");
}

static void xz_files_open(void **state)
{
	(void)state;
	check_packing("xz");
}

static void zstd_files_open(void **state)
{
	(void)state;
	check_packing("zstd");
}

static void gzip_files_open(void **state)
{
	(void)state;
	check_packing("gzip");
}

static void unpacking_stops_at_the_limit(void **state)
{
	(void)state;
	need_program("zstd");
	shell("printf '\\177ELF' >huge && truncate -s %zu huge && zstd -q1 huge",
	      MAX_UNPACKED_SIZE + 1);
	assert_refused("huge.zst", "limit");
}

static void zip_entries_open_at_any_alignment(void **state)
{
	(void)state;
	need_program("zip");
	build_library("lib.so", ID_A);
	/* The data follows a header of 30 bytes and the name. */
	shell("cp lib.so aligned.so && zip -qX0 stored.apk aligned.so lib.so && "
	      "zip -qX9 deflated.apk lib.so");
	assert_is_the_library("stored.apk!/aligned.so");
	assert_is_the_library("stored.apk!/lib.so");
	assert_is_the_library("deflated.apk!/lib.so");

	struct file_image image;
	struct error err;
	assert_true(zip_entry_open(&image, "stored.apk", "aligned.so", &err));
	assert_true(image.mapped_size);
	file_image_deinit(&image);
}

static void declare_entry_size(const char *archive, const char little_endian[4])
{
	enum { LOCAL_SIZE_AT = 22, CENTRAL_SIZE_AT = 24 };
	AUTO_BUFFER struct buffer zip = scratch_read(archive);
	const char *central = memmem(zip.data, zip.size, "PK\1\2", 4);

	patch_file(archive, LOCAL_SIZE_AT, little_endian, 4);
	patch_file(archive, (size_t)(central - zip.data) + CENTRAL_SIZE_AT, little_endian, 4);
}

static void bad_archives_are_refused(void **state)
{
	(void)state;
	need_program("zip");
	build_library("aligned.so", ID_A);
	shell("zip -qX9 a.apk aligned.so && cp a.apk b.apk && zip -qX0 c.apk aligned.so");
	assert_refused("a.apk!/other.so", "no entry other.so");
	assert_refused("aligned.so!/x", "not a zip archive");
	patch_file("a.apk", 200, "damage", 6);
	assert_refused("a.apk!/aligned.so", "damaged");
	declare_entry_size("b.apk", "\0\0\0\x70");
	assert_refused("b.apk!/aligned.so", "limit");
	declare_entry_size("c.apk", "\0\0\0\x01");
	assert_refused("c.apk!/aligned.so", "cut short");
}

static void compressed_sections_do_not_hinder_the_rest(void **state)
{
	(void)state;
	assert_is_the_library(derive("objcopy --compress-debug-sections",
				     build_library("lib.so", ID_A), "small.so"));
}

static void assert_code_maps(const char *path, const struct elf_file *original)
{
	const struct elf_section *text = elf_file_section(original, ".text");
	struct elf_file *file = open_elf(path);
	size_t size;
	uint64_t offset = (uint64_t)(text->bytes - elf_file_bytes(original, &size));
	uint64_t page_lead = offset % 4096;
	uint64_t vaddr;

	assert_true(elf_file_offset_to_vaddr(file, offset + text->size - 1, &vaddr));
	assert_int_equal(vaddr, text->elf_vaddr + text->size - 1);
	assert_true(elf_file_offset_to_vaddr(file, offset - page_lead, &vaddr));
	assert_int_equal(vaddr, text->elf_vaddr - page_lead);
	assert_false(elf_file_offset_to_vaddr(file, 1 << 30, &vaddr));
	elf_file_close(file);
}

static void check_offsets(const char *linker, const char *splitter)
{
	static const char *const forms[] = {
		"-pie",
		"-no-pie",
		"-shared -Wl,-z,max-page-size=65536",
	};

	need_program("cc");
	scratch_write_text("p.c",
			   "const char table[6000] = { 1 }; char data[99] = { 1 }, zero[999];\n"
			   "int _start(int i) { return table[i] + data[i] + zero[i]; }\n");
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		shell("cc -g -fPIC -nostdlib -fuse-ld=%s %s p.c -o p && %s", linker, forms[i],
		      splitter);
		struct elf_file *original = open_elf("p");
		assert_code_maps("p", original);
		assert_code_maps("p.debug", original);
		elf_file_close(original);
	}
}

static void offsets_map_for_gnu_ld(void **state)
{
	(void)state;
	check_offsets("bfd", KEEP_DEBUG " p p.debug");
}

static void offsets_map_for_gold(void **state)
{
	(void)state;
	need_program("ld.gold");
	check_offsets("gold", KEEP_DEBUG " p p.debug");
}

static void offsets_map_for_lld(void **state)
{
	(void)state;
	need_program("ld.lld");
	check_offsets("lld", KEEP_DEBUG " p p.debug");
}

static void offsets_map_after_eu_strip(void **state)
{
	(void)state;
	need_program("eu-strip");
	check_offsets("bfd", "eu-strip -f p.debug -o p.stripped p");
}

static void offsets_map_after_llvm_objcopy(void **state)
{
	(void)state;
	need_program("ld.lld");
	need_program("llvm-objcopy");
	check_offsets("lld", "llvm-objcopy --only-keep-debug p p.debug");
}

/* As in the files of `perf inject --jit`. */
static void offsets_map_without_segments(void **state)
{
	(void)state;
	struct elf_file *original = open_elf(build_library("lib.so", ID_A));
	const struct elf_section *text = elf_file_section(original, ".text");
	size_t size;
	uint64_t offset = (uint64_t)(text->bytes - elf_file_bytes(original, &size));
	uint64_t vaddr;

	patch_file(derive("cp", "lib.so", "bare.so"), offsetof(Elf64_Ehdr, e_phnum), "\0\0", 2);
	struct elf_file *bare = open_elf("bare.so");
	assert_true(elf_file_offset_to_vaddr(bare, offset + 1, &vaddr));
	assert_int_equal(vaddr, text->elf_vaddr + 1);
	elf_file_close(bare);
	elf_file_close(original);
}

/* Whether it could be read. A table must then be in order, and a failure must have a cause. */
static bool check_damaged(const struct buffer *bytes)
{
	AUTO_LOADED struct loaded loaded = { 0 };
	size_t count;

	loaded.files.symbols =
		elf_file_from_memory("damaged", bytes->data, bytes->size, &loaded.err);
	if (loaded.files.symbols)
		loaded.symbols = binary_files_read_symbols(&loaded.files, &loaded.err);
	const struct symbol *symbols = symtab_symbols(loaded.symbols, &count);
	for (size_t i = 0; i < count; i++) {
		assert_true(strlen(symbols[i].name) < bytes->size);
		assert_true(!i || symbols[i].start - symbols[i - 1].start >= symbols[i - 1].size);
	}
	assert_true(loaded.symbols || loaded.err.text[0]);
	return loaded.symbols;
}

static void damage_anywhere_gives_an_error_or_a_sound_table(void **state)
{
	(void)state;
	size_t refused = 0;

	need_program("cc");
	scratch_write_text("c.c", "int far(void); int near(void) { return far() + 1; }\n");
	shell("cc -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,norelro,-soname,c c.c -o c.so");
	AUTO_BUFFER struct buffer bytes = scratch_read("c.so");
	for (size_t at = 0; at < bytes.size; at++) {
		const char intact = bytes.data[at];
		const char values[] = { 0, (char)0xff, (char)hash_u64(at) };
		for (size_t i = 0; i < COUNT_OF(values); i++) {
			bytes.data[at] = values[i];
			refused += !check_damaged(&bytes);
		}
		bytes.data[at] = intact;
	}
	assert_true(check_damaged(&bytes));
	assert_in_range(refused, 1, bytes.size);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_plain_file_tells_its_identity),
		scratch_test(what_is_no_elf_file_is_refused),
		scratch_test(xz_files_open),
		scratch_test(zstd_files_open),
		scratch_test(gzip_files_open),
		scratch_test(unpacking_stops_at_the_limit),
		scratch_test(zip_entries_open_at_any_alignment),
		scratch_test(bad_archives_are_refused),
		scratch_test(compressed_sections_do_not_hinder_the_rest),
		scratch_test(offsets_map_for_gnu_ld),
		scratch_test(offsets_map_for_gold),
		scratch_test(offsets_map_for_lld),
		scratch_test(offsets_map_after_eu_strip),
		scratch_test(offsets_map_after_llvm_objcopy),
		scratch_test(offsets_map_without_segments),
		scratch_test(damage_anywhere_gives_an_error_or_a_sound_table),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
