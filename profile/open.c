#include "profile/open.h"

#include "base/file.h"
#include "base/str.h"
#include "base/workers.h"
#include "profile/event_families.h"
#include "profile/sources/pprof/pprof_file.h"
#include "profile/sources/pprof/pprof_source.h"
#include "profile/sources/recording_source.h"
#include "profile/sources/snapshot/snapshot_source.h"
#include "profile/sources/text_source.h"
#include "profile/sources/trace_source.h"

static const struct source_kind *const kinds[] = {
	&recording_source_kind, &trace_source_kind, &snapshot_source_kind,
	&pprof_source_kind,	&text_source_kind, /* last, since it takes any text */
};

/* The file to read, which the caller frees. */
static char *find_file(const char *path, struct error *err)
{
	static const char *const names[] = { "data", "perf.data", "perf.data/data" };

	if (str_equal(path, "-") || !file_is_directory(path))
		return mem_strdup(path);
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		char *file = mem_printf("%s/%s", path, names[i]);
		if (file_is_regular(file))
			return file;
		free(file);
	}
	error_format(err, ERROR_IO, "a directory with neither perf.data nor data in it");
	return NULL;
}

static void explain_foreign(const uint8_t *head, size_t size, struct error *err)
{
	if (!size)
		error_format(err, ERROR_CORRUPT, "the file is empty");
	else if (size < strlen("PERFILE2") && memcmp(head, "PERFILE2", size) == 0)
		error_format(err, ERROR_CORRUPT, "cut off inside its header, at byte %zu", size);
	else if (size >= 4 && memcmp(head, "\177ELF", 4) == 0)
		error_format(err, ERROR_UNSUPPORTED, "not a recording but an ELF binary");
	else
		error_format(
			err, ERROR_UNSUPPORTED,
			"not a recording: it does not start as a perf or simpleperf file does, "
			"nor as text in UTF-8, or in UTF-16 with a byte order mark");
}

static struct profile *open_by_content(const char *path, const struct context *context,
				       struct error *err)
{
	AUTO_FREE char *file = find_file(path, err);
	struct input *input = file ? input_open(file, err) : NULL;
	if (!input)
		return NULL;

	size_t size;
	const uint8_t *head = input_head(input, &size);
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i]->recognizes(head, size))
			return kinds[i]->open(input, file, context, err);
	if (input_damage(input))
		error_format(err, ERROR_CORRUPT, "%s", input_damage(input));
	else
		explain_foreign(head, size, err);
	input_close(input);
	return NULL;
}

struct opening {
	const struct context *context;
	const char *path;
	struct profile *profile;
};

/* A file that has names is demangled as it is opened, which takes a worker's deep stack. */
static bool open_on_worker(void *state, unsigned worker, struct error *err)
{
	struct opening *opening = state;

	(void)worker;
	opening->profile = open_by_content(opening->path, opening->context, err);
	return opening->profile || error_wrap(err, "%s", profile_title(opening->path));
}

struct profile *profile_open(const struct context *context, const char *path, struct error *err)
{
	struct opening opening = { .context = context, .path = path };

	if (!workers_run(1, open_on_worker, &opening, err))
		return NULL;
	opening.profile->context = context;
	opening.profile->file = path;
	opening.profile->run_count = MAX(opening.profile->run_count, 1);
	if (opening.profile->run_count == 1)
		opening.profile->path = path;
	profile_choose_run(opening.profile, 0);
	profile_identify_events(opening.profile);

	return opening.profile;
}

enum profile_origin profile_origin_of(const char *path)
{
	struct error ignored;
	struct input *input = file_is_regular(path) ? input_open(path, &ignored) : NULL;
	if (!input)
		return ORIGIN_OTHER;

	size_t size;
	const uint8_t *head = input_head(input, &size);
	enum profile_origin origin = ORIGIN_OTHER;

	if (recording_source_kind.recognizes(head, size) ||
	    trace_source_kind.recognizes(head, size) ||
	    (pprof_recognizes(head, size) && !pprof_is_own_export(head, size)))
		origin = ORIGIN_RECORDER;
	else if (snapshot_source_kind.recognizes(head, size))
		origin = ORIGIN_SNAPSHOT;

	input_close(input);
	return origin;
}

bool profile_paths_can_be_reread(const string_list *paths)
{
	array_for_each (path, paths)
		if (str_equal(*path, "-") || !(file_is_regular(*path) || file_is_directory(*path)))
			return false;
	return true;
}
