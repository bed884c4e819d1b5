#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"

/* Global, because a signal handler has to find them. */
static struct output *_Atomic drafts;

void output_remove_drafts(void)
{
	for (struct output *output = drafts; output; output = output->next_draft)
		unlink(output->draft);
}

static void forget_draft(struct output *output)
{
	struct output *_Atomic *link = &drafts;

	while (*link && *link != output)
		link = &(*link)->next_draft;
	if (*link)
		*link = output->next_draft;
	free(output->draft);
	free(output->target);
	output->draft = output->target = NULL;
}

char *output_target(const char *path)
{
	char *resolved = realpath(path, NULL);
	if (resolved)
		return resolved;

	const char *name = path_basename(path);
	AUTO_FREE char *folder = mem_printf("%.*s.", (int)(name - path), path);
	AUTO_FREE char *resolved_folder = realpath(folder, NULL);
	return resolved_folder && *name ? mem_printf("%s/%s", resolved_folder, name) :
					  mem_strdup(path);
}

static bool open_draft(struct output *output, const struct stat *old)
{
	output->target = output_target(output->path);
	output->draft =
		mem_printf("%.*s.perfsift-XXXXXX",
			   (int)(path_basename(output->target) - output->target), output->target);
	output->next_draft = drafts;
	drafts = output;

	mode_t mask = umask(0);
	umask(mask);
	int fd = mkostemp(output->draft, O_CLOEXEC);
	if (fd < 0)
		return false;
	fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask);
	output->file = fdopen(fd, "w");
	if (!output->file)
		mem_exhausted();
	return true;
}

bool output_is_standard(const char *path)
{
	return !path || str_equal(path, "-") || str_equal(path, "/dev/stdout");
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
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
		    strspn(rest + strlen(parts[i]), ".0123456789") ==
			    strlen(rest) - strlen(parts[i]))
			return true;
	}
	return false;
}

bool output_spares(const char *path, const string_list *inputs, struct error *err)
{
	struct stat old, input;

	if (output_is_standard(path) || stat(path, &old) != 0 || !S_ISREG(old.st_mode))
		return true;
	array_for_each (name, inputs) {
		if (stat(str_equal(*name, "-") ? "/dev/stdin" : *name, &input) != 0)
			continue;
		if (S_ISDIR(input.st_mode) ? is_recording_in(*name, path) :
					     is_same_file(&input, &old))
			return error_set(err, ERROR_USAGE, "%s: the output would replace an input",
					 path);
	}
	return true;
}

bool output_open(struct output *output, const char *path, struct error *err)
{
	struct stat old;

	*output = (struct output){ .path = path };
	if (output_is_standard(path)) {
		*output = (struct output){ .file = stdout };
		return true;
	}

	bool exists = stat(path, &old) == 0;
	if (exists && !S_ISREG(old.st_mode))
		output->file = fopen(path, "we");
	else if (!exists || access(path, W_OK) == 0)
		open_draft(output, exists ? &old : NULL);
	if (output->file)
		return true;
	error_format_errno(err, "%s: cannot write", path);
	forget_draft(output);
	return false;
}

bool output_commit(struct output *output, struct error *err)
{
	/* If an earlier write failed, errno still says why: printing is the last thing done. */
	bool ok = fflush(output->file) == 0 && !ferror(output->file);

	if (ok && output->file != stdout) {
		ok = fclose(output->file) == 0;
		output->file = NULL;
	}
	if (ok && output->draft) {
		ok = rename(output->draft, output->target) == 0;
		if (ok)
			forget_draft(output);
	}
	if (!ok)
		error_format_errno(err, "%s: cannot write",
				   output->path ? output->path : "standard output");
	output_abandon(output);
	return ok;
}

void output_abandon(struct output *output)
{
	if (output->file && output->file != stdout)
		fclose(output->file);
	output->file = NULL;
	if (output->draft)
		unlink(output->draft);
	forget_draft(output);
}
