/* Separate debug files, and the choice among several files of one build. */
#include "tests/symbolize/elf/binaries.h"

#define RECORDED "/device/lib/lib.so"

static const struct finder_options symfs = { .symfs = "symfs", .symfs_was_given = true };
static const char *symdirs[] = { "symdir" };
static const struct finder_options symfs_and_symdir = { .symfs = "symfs",
							.symdirs = { symdirs, 1 } };

static void assert_symbols_from(struct wanted_binary wanted, const char *path)
{
	AUTO_FILES struct binary_files files = find(symfs_and_symdir, wanted);

	assert_file(files.runtime, "symfs" RECORDED);
	assert_file(files.symbols, path);
}

static void check_places(struct wanted_binary wanted, const char *const *places, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		assert_symbols_from(wanted, "symfs" RECORDED);
		derive("cp", "split", places[i]);
		assert_symbols_from(wanted, places[i]);
		shell("rm '%s'", places[i]);
	}
}

static void build_id_trees_and_debug_folders_are_searched(void **state)
{
	(void)state;
	static const char *const places[] = {
		"symfs/usr/lib/debug/" ID_A_LINK ".debug",
		"symfs/" ID_A_LINK ".debug",
		"symfs/usr/lib/debug" RECORDED ".debug",
		"symfs/usr/lib/debug" RECORDED,
		"symfs/" ID_A "/lib.so.debug",
		"cache/" ID_A_LINK "/debug",
	};

	assert_int_equal(setenv("PERF_BUILDID_DIR", "cache", 1), 0);
	derive(KEEP_DEBUG, build_library("full.so", ID_A), "split");
	derive(STRIP, "full.so", "symfs" RECORDED);
	check_places((struct wanted_binary){ RECORDED, id_of(ID_A) }, places, COUNT_OF(places));
	check_places((struct wanted_binary){ RECORDED }, places, COUNT_OF(places));
}

static void debug_links_are_followed_and_checked(void **state)
{
	(void)state;
	static const char *const places[] = {
		"symfs/device/lib/split",
		"symfs/device/lib/.debug/split",
		"symfs/usr/lib/debug/device/lib/split",
		"symdir/any/split",
	};

	derive(KEEP_DEBUG, build_library("full.so", NULL), "split");
	derive(STRIP " --add-gnu-debuglink=split", "full.so", "symfs" RECORDED);
	check_places((struct wanted_binary){ RECORDED }, places, COUNT_OF(places));

	shell("echo changed >>'%s'", derive("cp", "split", places[0]));
	AUTO_FILES struct binary_files files = find(symfs, (struct wanted_binary){ RECORDED });
	assert_contains(assert_attempt(&files, places[0], ATTEMPT_REFUSED)->reason, "CRC");
	assert_null(files.debug);
}

static void a_link_that_leads_back_does_not_end_the_search(void **state)
{
	(void)state;
	const char *full = "symfs/device/lib/.debug/lib.so";
	const char *const ids[] = { ID_A, NULL };

	for (size_t i = 0; i < COUNT_OF(ids); i++) {
		derive(STRIP " --add-gnu-debuglink=symfs/device/lib/.debug/lib.so",
		       build_library(full, ids[i]), "symfs" RECORDED);
		assert_symbols_from((struct wanted_binary){ RECORDED }, full);
	}
}

static void a_linked_file_of_another_build_is_refused(void **state)
{
	(void)state;
	build_library("symfs/device/lib/split", ID_B);
	derive(STRIP " --add-gnu-debuglink=symfs/device/lib/split", build_library("full.so", ID_A),
	       "symfs" RECORDED);
	AUTO_FILES struct binary_files files = find(symfs, (struct wanted_binary){ RECORDED });
	assert_attempt(&files, "symfs/device/lib/split", ATTEMPT_OTHER_BUILD);
	assert_null(files.debug);
}

static void the_richest_file_wins_each_role(void **state)
{
	(void)state;
	struct wanted_binary wanted = { RECORDED, id_of(ID_A) };

	derive(STRIP, build_library("full.so", ID_A), "symfs" RECORDED);
	derive(STRIP " -K shown", "full.so", "symdir/1-few");
	derive("objcopy --strip-debug", "full.so", "symdir/2-symbols");
	derive(KEEP_DEBUG, "full.so", "symdir/3-dwarf");

	AUTO_FILES struct binary_files names = find(symfs_and_symdir, wanted);
	assert_attempt(&names, "symdir/1-few", ATTEMPT_OUTRANKED);
	assert_file(names.symbols, "symdir/2-symbols");
	assert_null(names.debug);

	wanted.needs_debug_info = true;
	AUTO_FILES struct binary_files lines = find(symfs_and_symdir, wanted);
	assert_file(lines.runtime, "symfs" RECORDED);
	assert_file(lines.debug, "symdir/3-dwarf");
}

static void a_debug_file_alone_gives_names(void **state)
{
	(void)state;
	struct elf_file *full = open_elf(build_library("full.so", ID_A));
	const struct elf_section *text = elf_file_section(full, ".text");
	size_t size;
	uint64_t offset = (uint64_t)(text->bytes - elf_file_bytes(full, &size)) +
			  address_of("full.so", "shown") - text->elf_vaddr;
	AUTO_LOADED struct loaded found = { 0 };
	uint64_t vaddr;

	elf_file_close(full);
	derive(KEEP_DEBUG, "full.so", "symdir/split");
	found.files = find(symfs_and_symdir, (struct wanted_binary){ RECORDED, id_of(ID_A) });
	assert_null(found.files.runtime);
	assert_true(binary_files_offset_to_vaddr(&found.files, offset, &vaddr));
	found.symbols = binary_files_read_symbols(&found.files, &found.err);
	assert_string_equal(name_at(found.symbols, vaddr), "shown");
}

static void a_dwz_file_is_found_by_id_and_path(void **state)
{
	(void)state;
	need_program("dwz");
	build_library("a.so", ID_A);
	build_library("b.so", ID_B);
	shell("dwz -m common.debug a.so b.so");
	struct elf_file *common = open_elf("common.debug");
	struct wanted_binary wanted = { "/usr/lib/debug/.dwz/common.debug",
					*elf_file_build_id(common), .needs_debug_info = true };
	elf_file_close(common);

	derive("cp", "common.debug", "symfs/usr/lib/debug/.dwz/common.debug");
	AUTO_FILES struct binary_files in_symfs = find(symfs, wanted);
	assert_file(in_symfs.debug, "symfs/usr/lib/debug/.dwz/common.debug");
	assert_int_equal(in_symfs.attempts.count, 1);

	wanted.path = "symfs/../common.debug";
	AUTO_FILES struct binary_files relative = find(symfs, wanted);
	assert_file(relative.debug, wanted.path);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(build_id_trees_and_debug_folders_are_searched),
		scratch_test(debug_links_are_followed_and_checked),
		scratch_test(a_link_that_leads_back_does_not_end_the_search),
		scratch_test(a_linked_file_of_another_build_is_refused),
		scratch_test(the_richest_file_wins_each_role),
		scratch_test(a_debug_file_alone_gives_names),
		scratch_test(a_dwz_file_is_found_by_id_and_path),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
