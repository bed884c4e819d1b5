/* Where binaries are found, and which are refused. */
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "reports/wording.h"
#include "symbolize/elf/vdso.h"
#include "tests/symbolize/elf/binaries.h"

#define RECORDED "/device/lib/lib.so"

static const struct finder_options no_options;
static const struct finder_options symfs = { .symfs = "symfs", .symfs_was_given = true };
static const char *symdirs[] = { "symdir" };
static const struct finder_options symdir = { .symdirs = { symdirs, 1 } };

static struct wanted_binary with_id(const char *path)
{
	return (struct wanted_binary){ .path = path, .build_id = id_of(ID_A) };
}

static struct wanted_binary without_id(const char *path)
{
	return (struct wanted_binary){ .path = path, .recorded_here = true };
}

static void assert_finds(struct finder_options options, struct wanted_binary wanted,
			 const char *path)
{
	AUTO_FILES struct binary_files files = find(options, wanted);

	assert_file(files.runtime, path);
	if (path)
		assert_attempt(&files, path, ATTEMPT_USED);
}

static void assert_refuses(struct finder_options options, struct wanted_binary wanted,
			   const char *path, const char *reason)
{
	AUTO_FILES struct binary_files files = find(options, wanted);

	assert_file(files.runtime, NULL);
	assert_file(files.symbols, NULL);

	struct warning refusal = attempt_refusal(assert_attempt(&files, path, ATTEMPT_REFUSED));
	AUTO_FREE char *message = warning_message(&refusal);
	assert_contains(message, reason);
}

static void places_are_tried_in_order(void **state)
{
	(void)state;
	const char *host = build_library("host/lib.so", ID_A);
	AUTO_FREE char *mirrored = mem_printf("symfs%s", host);
	const char *places[] = {
		"symfs/listed/any", "symfs/" ID_A "/lib.so", mirrored,
		"symfs/lib.so",	    "symdir/deep/er/any",    "cache/" ID_A_LINK "/elf",
	};
	struct finder_options options = symfs;

	options.symdirs = symdir.symdirs;
	assert_int_equal(setenv("PERF_BUILDID_DIR", "cache", 1), 0);
	scratch_write_text("symfs/build_id_list",
			   "junk\n0x" ID_B "=other\r\n0x" ID_A "=listed\\any\r\n");
	for (size_t i = 0; i < COUNT_OF(places); i++)
		derive("cp", host, places[i]);
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		assert_finds(options, with_id(host), places[i]);
		shell("rm '%s'", places[i]);
	}
	assert_finds(options, with_id(host), host);
}

static void perfs_old_cache_and_short_ids_are_found(void **state)
{
	(void)state;
	const char *link = scratch_path("home/.debug/.build-id/11/22334455667788");
	struct wanted_binary padded = { RECORDED,
					id_of("1122334455667788000000000000000000000000") };
	struct wanted_binary exact = { RECORDED, id_of("1122334455667788") };
	const char *ndk = "symfs/1122334455667788000000000000000000000000/lib.so";

	assert_int_equal(unsetenv("PERF_BUILDID_DIR"), 0);
	derive("ln -s", build_library(ndk, "1122334455667788"),
	       "home/.debug/.build-id/11/22334455667788");
	assert_finds(no_options, padded, link);
	assert_finds(no_options, exact, link);
	assert_finds(symfs, exact, ndk);
}

static void another_build_is_never_used(void **state)
{
	(void)state;
	const char *rebuilt = build_library("lib.so", ID_B);

	derive("cp", rebuilt, "symfs/" ID_A "/lib.so");
	AUTO_FILES struct binary_files files = find(symfs, with_id(rebuilt));
	assert_true(!files.runtime && !files.symbols && !files.debug);
	assert_attempt(&files, "symfs/" ID_A "/lib.so", ATTEMPT_OTHER_BUILD);
	assert_attempt(&files, "symfs/lib.so", ATTEMPT_ABSENT);
	assert_string_equal(
		build_id_format(&assert_attempt(&files, rebuilt, ATTEMPT_OTHER_BUILD)->found).hex,
		ID_B);
	assert_refuses(no_options, with_id(build_library("lib.so", NULL)), rebuilt, "no build id");
}

static void without_an_id_the_hosts_file_needs_grounds(void **state)
{
	(void)state;
	const char *path = build_library("host/lib.so", ID_A);
	AUTO_FREE char *deleted = mem_printf("%s (deleted)", path);
	struct wanted_binary foreign = { .path = path };
	struct wanted_binary older = without_id(path);
	struct finder_options root = { .symfs = "/", .symfs_was_given = true };

	assert_finds(no_options, without_id(path), path);
	assert_finds((struct finder_options){ .symfs = "symfs" }, without_id(path), path);
	assert_refuses(symfs, without_id(path), path, "--symfs was given");
	assert_refuses(no_options, foreign, path, "pass --symfs /");
	assert_finds(root, foreign, path);

	assert_refuses(no_options, without_id(deleted), path, "deleted");
	assert_refuses(root, without_id(deleted), path, "deleted");
	assert_finds(no_options, with_id(deleted), path);

	older.inode = strtoull(shell("stat -c %%i host/lib.so"), NULL, 10);
	older.recording_mtime = 1000;
	assert_refuses(no_options, older, path, "written after the recording");
	assert_finds(root, older, path);
	shell("touch -d @1000 host/lib.so");
	assert_finds(no_options, older, path);
}

static void an_inode_shows_a_rebuilt_file(void **state)
{
	(void)state;
	const char *path = build_library("lib.so", NULL);
	struct wanted_binary wanted = without_id(path);
	uint32_t generation[2] = { 0 };
	struct error err;
	struct stat status;

	if (!shell_succeeds("stat -f -c %%T . | grep -qE '^(ext2/ext3|xfs|f2fs|tmpfs)$'"))
		skip();
	assert_int_equal(stat(path, &status), 0);
	wanted.inode = status.st_ino + 1;
	assert_refuses(no_options, wanted, path, "inode");
	wanted.inode = status.st_ino;
	assert_finds(no_options, wanted, path);

	AUTO_CLOSE int fd = file_open_regular(path, &err);
	if (ioctl(fd, FS_IOC_GETVERSION, generation) != 0)
		return;
	wanted.inode_generation = generation[0];
	assert_finds(no_options, wanted, path);
	wanted.inode_generation++;
	assert_refuses(no_options, wanted, path, "inode");
}

static void without_an_id_the_architecture_must_fit(void **state)
{
	(void)state;
	const uint16_t machine = EM_ARM;
	struct wanted_binary wanted = without_id(RECORDED);

	build_library("symfs" RECORDED, NULL);
	patch_file("symfs" RECORDED, offsetof(Elf64_Ehdr, e_machine), &machine, sizeof(machine));
	wanted.arch = ARCH_X86_64;
	assert_refuses(symfs, wanted, "symfs" RECORDED, "another architecture");
	wanted.arch = ARCH_ARM64;
	assert_finds(symfs, wanted, "symfs" RECORDED);
}

static void a_symdir_goes_by_name_only_when_that_is_safe(void **state)
{
	(void)state;
	build_library("symdir/a/lib.so", ID_B);
	shell("ln -s .. symdir/a/up && ln -s a symdir/b && ln -s self symdir/self && "
	      "mkfifo symdir/fifo && echo text >symdir/lib.so");
	assert_finds(symdir, with_id(RECORDED), NULL);
	assert_finds(symdir, without_id(RECORDED), "symdir/a/lib.so");
	derive("cp", "symdir/a/lib.so", "symdir/copy/lib.so");
	assert_finds(symdir, without_id(RECORDED), "symdir/a/lib.so");
	build_library("symdir/c/lib.so", ID_A);
	assert_refuses(symdir, without_id(RECORDED), "lib.so", "several files");

	/* The host's stripped file then supplies the id that tells them apart. */
	const char *host = derive(STRIP, "symdir/c/lib.so", "host/lib.so");
	AUTO_FILES struct binary_files files = find(symdir, without_id(host));
	assert_file(files.runtime, host);
	assert_file(files.symbols, "symdir/c/lib.so");
}

static void no_path_climbs_out_of_the_symfs(void **state)
{
	(void)state;
	build_library("outside/lib.so", ID_A);
	scratch_write_text("symfs/build_id_list", "0x" ID_A "=../outside/lib.so\n");
	assert_finds(symfs, with_id("/x/../../outside/lib.so"), NULL);
	assert_finds(symfs, without_id("../outside/lib.so"), NULL);
	derive("cp", "outside/lib.so", "symfs/outside/lib.so");
	assert_finds(symfs, without_id("/x/.././../outside//lib.so"), "symfs/outside/lib.so");
}

static void fifos_devices_and_damage_cost_only_their_place(void **state)
{
	(void)state;
	const char *host = build_library("host/lib.so", ID_A);

	shell("mkdir -p symfs/" ID_A " && mkfifo symfs/lib.so symfs/build_id_list && "
	      "head -c 999 host/lib.so >symfs/" ID_A "/lib.so");
	AUTO_FILES struct binary_files files = find(symfs, with_id(host));
	assert_file(files.symbols, host);
	assert_attempt(&files, "symfs/lib.so", ATTEMPT_UNREADABLE);
	assert_attempt(&files, "symfs/" ID_A "/lib.so", ATTEMPT_UNREADABLE);

	AUTO_FILES struct binary_files device = find(no_options, without_id("/dev/null"));
	assert_contains(assert_attempt(&device, "/dev/null", ATTEMPT_UNREADABLE)->reason,
			"regular");
}

static void libraries_in_an_apk_are_found(void **state)
{
	(void)state;
	struct wanted_binary wanted = with_id("/data/app/base.apk!/lib/abi/lib.so");

	need_program("zip");
	build_library("lib/abi/lib.so", ID_A);
	shell("mkdir -p symfs/data/app && zip -q symfs/base.apk lib/abi/lib.so");
	assert_finds(symfs, wanted, "symfs/base.apk!/lib/abi/lib.so");
	shell("cp lib/abi/lib.so symfs");
	assert_finds(symfs, wanted, "symfs/lib.so");
	shell("mv symfs/base.apk symfs/data/app");
	assert_finds(symfs, wanted, "symfs/data/app/base.apk!/lib/abi/lib.so");
}

static void this_machines_vdso_serves_only_its_own_kind(void **state)
{
	(void)state;
	struct elf_file *own = vdso_open_own();
	struct wanted_binary wanted = without_id(VDSO_PATH);
	size_t size;

	if (!own)
		skip();
	wanted.arch = elf_file_arch(own);
	assert_finds(symfs, wanted, VDSO_PATH);
	wanted.recorded_here = false;
	assert_refuses(no_options, wanted, VDSO_PATH, "this machine's vDSO");
	wanted.recorded_here = true;
	wanted.arch = wanted.arch == ARCH_X86_64 ? ARCH_I386 : ARCH_ARM;
	assert_refuses(no_options, wanted, VDSO_PATH, "another architecture");
	assert_finds(no_options, with_id(VDSO_PATH), NULL);

	wanted = (struct wanted_binary){ VDSO_PATH, *elf_file_build_id(own) };
	const uint8_t *bytes = elf_file_bytes(own, &size);
	scratch_write("symfs/" VDSO_PATH, bytes, size);
	elf_file_close(own);
	assert_finds(symfs, wanted, "symfs/" VDSO_PATH);
	assert_finds(no_options, wanted, wanted.build_id.size ? VDSO_PATH : NULL);
	assert_finds(no_options, with_id(VDSO_PATH),
		     build_library("home/.debug/" ID_A_LINK "/vdso", ID_A));
}

static void assert_plain(struct finder *finder, const char *path, bool try_host,
			 const char *expected)
{
	AUTO_FREE char *found = finder_find_plain(finder, path, try_host);
	assert_string_equal(found ? found : "nowhere", expected);
}

static void plain_files_are_found_by_path(void **state)
{
	(void)state;
	struct finder *finder = finder_create(&symfs);
	const char *host = scratch_write_text("perf-1.map", "");

	assert_plain(finder, host, false, "nowhere");
	assert_plain(finder, host, true, host);
	assert_plain(finder, "../perf-1.map", false, "nowhere");
	assert_plain(finder, "/dev/null", true, "nowhere");
	scratch_write_text("symfs/perf-1.map", "");
	assert_plain(finder, host, true, "symfs/perf-1.map");
	scratch_write_text("symfs/app/base.apk", "");
	assert_plain(finder, "/app/base.apk!/classes.dex", false,
		     "symfs/app/base.apk!/classes.dex");
	finder_destroy(finder);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(places_are_tried_in_order),
		scratch_test(perfs_old_cache_and_short_ids_are_found),
		scratch_test(another_build_is_never_used),
		scratch_test(without_an_id_the_hosts_file_needs_grounds),
		scratch_test(an_inode_shows_a_rebuilt_file),
		scratch_test(without_an_id_the_architecture_must_fit),
		scratch_test(a_symdir_goes_by_name_only_when_that_is_safe),
		scratch_test(no_path_climbs_out_of_the_symfs),
		scratch_test(fifos_devices_and_damage_cost_only_their_place),
		scratch_test(libraries_in_an_apk_are_found),
		scratch_test(this_machines_vdso_serves_only_its_own_kind),
		scratch_test(plain_files_are_found_by_path),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
