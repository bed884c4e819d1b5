#include "tests/support/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/file.h"

enum { OPEN_FOLDERS_MAX = 16 };

/* Like the working directory that it stands for, there is one per process. */
static struct {
	char *folder;
	int previous_folder;
	struct arena strings;
} scratch;

int scratch_setup(void **state)
{
	(void)state;
	const char *parent = getenv("TMPDIR");
	AUTO_FREE char *folder = mem_printf("%s/perfsift-test.XXXXXX", parent ? parent : "/tmp");

	assert_null(scratch.folder);
	assert_non_null(mkdtemp(folder));
	scratch.folder = realpath(folder, NULL);
	scratch.previous_folder = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return chdir(folder) || setenv("HOME", scratch_path("home"), 1) ||
	       setenv("PERF_BUILDID_DIR", scratch_path("home/.debug"), 1) ||
	       unsetenv("DEBUGINFOD_URLS") || unsetenv("XDG_CACHE_HOME");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	return remove(path);
}

int scratch_teardown(void **state)
{
	(void)state;
	int failed = fchdir(scratch.previous_folder) ||
		     nftw(scratch.folder, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);

	close(scratch.previous_folder);
	free(scratch.folder);
	arena_deinit(&scratch.strings);
	scratch = (typeof(scratch)){ 0 };
	return failed;
}

const char *scratch_path(const char *name)
{
	assert_non_null(scratch.folder);
	return arena_printf(&scratch.strings, "%s/%s", scratch.folder, name);
}

const char *source_path(const char *name)
{
	const char *top = getenv("SOURCE_DIR");

	if (!top)
		fail_msg("SOURCE_DIR is not set; `make check` sets it");
	return arena_printf(&scratch.strings, "%s/%s", top, name);
}

static void make_folders_above(const char *path)
{
	for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		AUTO_FREE char *folder = mem_strndup(path, (size_t)(slash - path));
		assert_true(file_is_directory(folder) || mkdir(folder, 0777) == 0);
	}
}

const char *scratch_write(const char *name, const void *bytes, size_t size)
{
	const char *path = scratch_path(name);
	struct error err;

	make_folders_above(path);
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (!file_write(fd, bytes, size, &err))
		fail_msg("%s: %s", path, err.text);
	return path;
}

const char *scratch_write_text(const char *name, const char *text)
{
	return scratch_write(name, text, strlen(text));
}

struct buffer scratch_read(const char *path)
{
	struct buffer contents = { 0 };
	struct error err;
	AUTO_CLOSE int fd = file_open_regular(path, &err);

	if (fd < 0 || !file_read_rest(fd, SSIZE_MAX, &contents, &err))
		fail_msg("%s: %s", path, err.text);
	return contents;
}

static bool capture(const char *command, struct buffer *output)
{
	struct error err;
	FILE *child = popen(command, "r");

	if (!child)
		return false;
	bool complete = file_read_rest(fileno(child), SSIZE_MAX, output, &err);
	return pclose(child) == 0 && complete;
}

const char *shell(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	AUTO_FREE char *command = mem_vprintf(format, args);
	va_end(args);

	AUTO_BUFFER struct buffer output = { 0 };
	if (!capture(command, &output))
		fail_msg("failed: %s\n%s", command, buffer_text(&output));
	while (output.size && output.data[output.size - 1] == '\n')
		output.size--;
	return arena_strdup(&scratch.strings, buffer_text(&output));
}

bool shell_succeeds(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	AUTO_FREE char *command = mem_vprintf(format, args);
	va_end(args);

	AUTO_FREE char *merged = mem_printf("exec 2>&1; %s", command);
	AUTO_BUFFER struct buffer output = { 0 };
	return capture(merged, &output);
}

void need_program(const char *name)
{
	if (shell_succeeds("command -v '%s'", name))
		return;
	print_message("# needs %s\n", name);
	skip();
}
