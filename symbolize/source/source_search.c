#include "symbolize/source/source_search.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/str.h"
#include "symbolize/elf/debuginfod.h"

struct source_attempts {
	const struct wanted_source *wanted;
	const char *path; /* with forward slashes */
	struct source_text *text;
	struct arena *arena;
	struct warning problem; /* the first that was met, unless a file was then taken */
};

static void note(struct source_attempts *attempts, enum warning_kind kind, const char *path,
		 const char *detail)
{
	if (!attempts->problem.kind)
		attempts->problem = (struct warning){
			.kind = kind,
			.path = arena_strdup(attempts->arena, path),
			.detail = detail ? arena_strdup(attempts->arena, detail) : NULL,
		};
}

static bool is_absent(const char *path)
{
	struct stat status;

	return stat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static bool try_file(struct source_attempts *attempts, const char *path)
{
	const struct wanted_source *wanted = attempts->wanted;
	bool is_other_version;
	struct error err;

	if (is_absent(path))
		return false;
	if (!source_text_read(attempts->text, path, wanted->checksum, &is_other_version, &err)) {
		note(attempts, WARN_UNREADABLE_SOURCE, path, err.text);
		return false;
	}
	if (is_other_version ||
	    (!wanted->checksum.is_known && attempts->text->lines.count < wanted->last_line)) {
		note(attempts, WARN_OTHER_SOURCE, path,
		     is_other_version ? "its checksum differs" : "it is too short");
		source_text_deinit(attempts->text);
		return false;
	}
	attempts->problem = (struct warning){ 0 };
	return true;
}

/* The folder as line tables spell it: without "./" before it or slashes after it. */
static char *tidy_folder(const char *folder, size_t length)
{
	for (; length >= 2 && str_starts_with(folder, "./"); length -= 2)
		folder += 2;
	while (length && (folder[length - 1] == '/' || folder[length - 1] == '\\'))
		length--;

	char *tidy = mem_strndup(folder, length);
	for (char *slash = tidy; (slash = strchr(slash, '\\'));)
		*slash = '/';
	return tidy;
}

static bool try_map(struct source_attempts *attempts, const char *map)
{
	const char *equals = strchr(map, '=');
	AUTO_FREE char *old = tidy_folder(map, (size_t)(equals - map));
	const char *path = attempts->path;
	bool is_relative = str_equal(old, ".") || (!*old && *map == '.');

	if (is_relative ?
		    *path == '/' :
		    !str_starts_with(path, old) || (path[strlen(old)] && path[strlen(old)] != '/'))
		return false;

	AUTO_FREE char *mapped = is_relative ? mem_printf("%s/%s", equals + 1, path) :
					       mem_printf("%s%s", equals + 1, path + strlen(old));
	return !strstr(is_relative ? path : path + strlen(old), "../") &&
	       try_file(attempts, mapped);
}

/* Drops more and more of the path's leading folders. None of the results may leave the folder. */
static bool try_folder(struct source_attempts *attempts, const char *folder)
{
	for (const char *rest = attempts->path; rest; rest = strchr(rest, '/')) {
		rest += strspn(rest, "/");

		AUTO_FREE char *path = mem_printf("%s/%s", folder, rest);
		if (!strstr(rest, "../") && try_file(attempts, path))
			return true;
	}
	return false;
}

static bool is_named_like_source(const char *path)
{
	static const char *const extensions[] = {
		"c",   "h",    "cc",	"cpp", "cxx", "c++", "hh",  "hpp", "hxx", "h++", "inl",
		"ipp", "tcc",  "tpp",	"inc", "def", "s",   "asm", "rs",  "go",  "zig", "d",
		"f",   "f90",  "f95",	"f03", "f08", "for", "m",   "mm",  "cu",  "cuh", "swift",
		"kt",  "java", "scala", "cs",  "js",  "mjs", "cjs", "ts",  "py",  "pyx", "rb",
		"lua", "php",  "jl",	"y",   "l",   "pas", "adb", "ads", "ml",  "hs",	 "nim",
	};
	const char *dot = strrchr(path_basename(path), '.');

	for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
		if (strcasecmp(dot + 1, extensions[i]) == 0)
			return true;
	return !dot && strstr(path, "/include/");
}

/*
 * The path comes from the input, and the text goes into a report that may be passed on. So it is
 * followed only to what looks like source code, or to a file whose checksum the input already has.
 */
static bool try_recorded_path(struct source_attempts *attempts)
{
	const struct wanted_source *wanted = attempts->wanted;
	const char *path = attempts->path;
	AUTO_FREE char *real_path = realpath(path, NULL);
	struct stat status;

	if (!wanted->checksum.is_known && real_path && !is_named_like_source(real_path)) {
		note(attempts, WARN_UNLIKE_SOURCE, path, NULL);
		return false;
	}
	if (!try_file(attempts, path))
		return false;
	if (!wanted->checksum.is_known && wanted->built_at && *path == '/' &&
	    stat(path, &status) == 0 && status.st_mtime > wanted->built_at)
		note(attempts, WARN_NEWER_SOURCE, path, NULL);
	return true;
}

static bool try_servers(struct source_search *search, struct source_attempts *attempts)
{
	const struct wanted_source *wanted = attempts->wanted;
	AUTO_FREE char *path = NULL;
	struct error err;

	if (search->servers_failed || !wanted->build_id || *wanted->path != '/')
		return false;
	if (debuginfod_fetch_source(wanted->build_id, wanted->path, &path, &err))
		return path && try_file(attempts, path);
	search->servers_failed = true;
	note(attempts, WARN_SOURCE_NOT_DOWNLOADED, wanted->path, err.text);
	return false;
}

static bool try_folders(const struct source_search *search, struct source_attempts *attempts)
{
	array_for_each (folder, &search->folders)
		if (try_folder(attempts, *folder))
			return true;
	return false;
}

static bool try_all(struct source_search *search, struct source_attempts *attempts)
{
	/* A project may well have a string.h of its own, which is not the system's. */
	bool is_system_header = str_starts_with(attempts->path, "/usr/include/");

	array_for_each (map, &search->maps)
		if (try_map(attempts, *map))
			return true;
	return (is_system_header && try_recorded_path(attempts)) || try_folders(search, attempts) ||
	       (!is_system_header && try_recorded_path(attempts)) || try_servers(search, attempts);
}

struct warning source_search_find(struct source_search *search, const struct wanted_source *wanted,
				  struct source_text *text, struct arena *arena)
{
	AUTO_FREE char *path = tidy_folder(wanted->path, strlen(wanted->path));
	struct source_attempts attempts = {
		.wanted = wanted, .path = path, .text = text, .arena = arena
	};

	if (!try_all(search, &attempts))
		note(&attempts, WARN_MISSING_SOURCE, wanted->path, NULL);
	return attempts.problem;
}
