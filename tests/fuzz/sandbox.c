#include "tests/fuzz/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "tests/fuzz/target.h"

static char *folder;
static char *input_path;
static int input_fd;

/* The linker's --wrap sends here every attempt to open a file that an input names. */
int confined_open(const char *path, struct error *err) __asm__("__wrap_file_open_regular");
int real_open(const char *path, struct error *err) __asm__("__real_file_open_regular");

int confined_open(const char *path, struct error *err)
{
	if (strncmp(path, folder, strlen(folder)) == 0 && !strstr(path, "/../"))
		return real_open(path, err);
	errno = ENOENT;
	error_format_errno(err, "cannot open");
	return -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

static void remove_folder(void)
{
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

char *sandbox_path(const char *name)
{
	return mem_printf("%s/%s", folder, name);
}

void sandbox_enter(void)
{
	const char *parent = getenv("TMPDIR");
	const char *symfs = getenv("FUZZ_SYMFS");
	AUTO_FREE char *made = mem_printf("%s/perfsift-fuzz.XXXXXX", parent ? parent : "/tmp");

	folder = mkdtemp(made) ? realpath(made, NULL) : NULL;
	REQUIRE(folder);
	atexit(remove_folder);

	AUTO_FREE char *cache = sandbox_path("binary_cache");
	REQUIRE(!symfs || symlink(symfs, cache) == 0);
	input_path = sandbox_path("input");
	input_fd = open(input_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	REQUIRE(input_fd >= 0);

	setenv("HOME", folder, 1);
	setenv("TMPDIR", folder, 1);
	unsetenv("PERF_BUILDID_DIR");
	unsetenv("DEBUGINFOD_URLS");
	unsetenv("GITHUB_STEP_SUMMARY");
}

const char *sandbox_input(const void *bytes, size_t size)
{
	REQUIRE(pwrite(input_fd, bytes, size, 0) == (ssize_t)size);
	REQUIRE(ftruncate(input_fd, (off_t)size) == 0);
	return input_path;
}

void sandbox_report(const char *command, const char *path)
{
	AUTO_FREE char *text = mem_strdup(command);
	char *rest = text;
	string_list words = { 0 };
	struct invocation invocation;
	struct error err;
	const struct command *found = command_find(strsep(&rest, " "), &err);

	/* One thread, unless the command says otherwise, keeps coverage repeatable. */
	array_push(&words, "--jobs=1");
	while (rest)
		array_push(&words, strsep(&rest, " "));
	array_push(&words, path);
	REQUIRE(found && invocation_init(&invocation, found, words.items, words.count, &err));

	run_report(&invocation);
	invocation_deinit(&invocation);
	array_free(&words);
}
