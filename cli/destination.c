#include "cli/destination.h"

#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "profile/open.h"

#define DIGITS "0123456789"

enum { SYMLINKS_MAX = 40 };

/* Resolves the links among the folders, but not the last name. */
static char *with_real_folder(const char *path)
{
	const char *name = path_basename(path);
	AUTO_FREE char *folder = mem_printf("%.*s.", (int)(name - path), path);
	AUTO_FREE char *real = realpath(folder, NULL);

	if (!real || !*name)
		return mem_strdup(path);
	return mem_printf("%s/%s", str_equal(real, "/") ? "" : real, name);
}

static bool is_number(const char *text)
{
	return *text && !text[strspn(text, DIGITS)] && strlen(text) < strlen("2147483647");
}

/* The names in /dev are known here, since they lead nowhere when /proc is not mounted. */
static bool names_descriptor(const char *path, int *descriptor)
{
	const char *name = path_basename(path);

	if (str_equal(path, "/dev/stdout") || str_equal(path, "/dev/stderr")) {
		*descriptor = str_equal(name, "stdout") ? STDOUT_FILENO : STDERR_FILENO;
		return true;
	}
	if (!is_number(name) ||
	    (fnmatch("/dev/fd/*", path, FNM_PATHNAME) && fnmatch("/proc/*/fd/*", path, 0)))
		return false;

	AUTO_FREE char *self = realpath("/proc/self", NULL);
	bool is_own = !self || str_starts_with(path, "/dev/") ||
		      (str_starts_with(path, self) && path[strlen(self)] == '/');
	*descriptor = is_own ? (int)strtol(name, NULL, 10) : -1;
	return true;
}

struct destination destination_of(const char *path)
{
	if (!path || str_equal(path, "-"))
		return (struct destination){ .descriptor = STDOUT_FILENO };

	struct destination found = { .file = with_real_folder(path), .descriptor = -1 };
	for (unsigned links = 0; links < SYMLINKS_MAX; links++) {
		char link[PATH_MAX];

		if (names_descriptor(found.file, &found.descriptor)) {
			free(found.file);
			return (struct destination){ .descriptor = found.descriptor };
		}

		ssize_t length = readlink(found.file, link, sizeof(link));
		if (length <= 0)
			break;

		int folder = link[0] == '/' ? 0 : (int)(path_basename(found.file) - found.file);
		AUTO_FREE char *next =
			mem_printf("%.*s%.*s", folder, found.file, (int)length, link);
		free(found.file);
		found.file = with_real_folder(next);
	}
	return found;
}

bool destination_is_standard(const char *path)
{
	struct destination destination = destination_of(path);

	free(destination.file);
	return destination.descriptor == STDOUT_FILENO;
}

/* `perf record --threads` writes data, data.0, data.1 and so on. */
static bool is_recording_in(const char *folder, const char *path)
{
	static const char *const parts[] = { "/perf.data", "/data", "/perf.data/data" };
	AUTO_FREE char *outer = realpath(folder, NULL);
	AUTO_FREE char *file = realpath(path, NULL);

	if (!outer || !file || !str_starts_with(file, outer))
		return false;
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		const char *rest = file + strlen(outer);

		if (str_starts_with(rest, parts[i]) &&
		    strspn(rest + strlen(parts[i]), "." DIGITS) == strlen(rest) - strlen(parts[i]))
			return true;
	}
	return false;
}

static bool holds_a_file(const char *path, struct stat *status)
{
	return path && !str_equal(path, "-") && stat(path, status) == 0 &&
	       S_ISREG(status->st_mode) && !destination_is_standard(path);
}

bool destination_spares_inputs(const char *path, const string_list *inputs, struct error *err)
{
	struct stat old, input;

	if (!holds_a_file(path, &old))
		return true;
	array_for_each (name, inputs) {
		if (stat(str_equal(*name, "-") ? "/dev/stdin" : *name, &input) != 0)
			continue;
		if (S_ISDIR(input.st_mode) ?
			    is_recording_in(*name, path) :
			    input.st_dev == old.st_dev && input.st_ino == old.st_ino)
			return error_set(err, ERROR_USAGE, "%s: the output would replace an input",
					 path);
	}
	return true;
}

/* Of the files of `perf record --threads`, only `data` has a header. */
static enum profile_origin origin_of(const char *path)
{
	const char *name = path_basename(path);

	if (!str_starts_with(name, "data.") || !is_number(name + strlen("data.")))
		return profile_origin_of(path);

	AUTO_FREE char *first = mem_printf("%.*sdata", (int)(name - path), path);
	enum profile_origin own = profile_origin_of(path);
	return own == ORIGIN_OTHER ? profile_origin_of(first) : own;
}

bool destination_spares_profiles(const char *path, bool is_for_snapshot, struct error *err)
{
	struct stat old;
	enum profile_origin origin = holds_a_file(path, &old) ? origin_of(path) : ORIGIN_OTHER;

	if (origin == ORIGIN_OTHER || (origin == ORIGIN_SNAPSHOT && is_for_snapshot))
		return true;
	return error_set(err, ERROR_USAGE,
			 "%s: the output would replace a %s; is the output's own name missing?",
			 path, origin == ORIGIN_SNAPSHOT ? "snapshot" : "recording");
}
