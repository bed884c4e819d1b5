#include "profile/profile.h"

#include "base/file.h"
#include "base/str.h"
#include "profile/sources/folded_source.h"
#include "profile/sources/recording_source.h"
#include "profile/sources/snapshot/snapshot_source.h"
#include "profile/sources/trace_source.h"
#include "symbolize/diagnosis.h"

static const struct source_kind *const kinds[] = {
	&recording_source_kind, &trace_source_kind, &snapshot_source_kind,
	&folded_source_kind, /* last, since it takes any text */
};

const char *profile_title(const char *path)
{
	return str_equal(path, "-") ? "standard input" : path;
}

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
			"not a recording: it does not start as a perf or simpleperf file does");
}

static struct profile *open_by_content(const char *path, const struct source_options *options,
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
			return kinds[i]->open(input, file, options, err);
	if (input_damage(input))
		error_format(err, ERROR_CORRUPT, "%s", input_damage(input));
	else
		explain_foreign(head, size, err);
	input_close(input);
	return NULL;
}

struct profile *profile_open(const char *path, const struct source_options *options,
			     struct error *err)
{
	struct profile *profile = open_by_content(path, options, err);

	if (!profile) {
		error_add_context(err, "%s", profile_title(path));
		return NULL;
	}
	profile->path = path;
	return profile;
}

void profile_close(struct profile *profile)
{
	if (!profile)
		return;
	profile->ops->deinit(profile);
	array_free(&profile->events);
	array_free(&profile->facts);
	array_free(&profile->gaps);
	arena_deinit(&profile->arena);
	free(profile);
}

void profile_find_gaps(struct profile *profile)
{
	if (!profile->symbolizer)
		return;

	size_t count;
	AUTO_FREE struct image **images = symbolizer_images_hit(profile->symbolizer, &count);

	profile->gaps.count = 0;
	for (size_t i = 0; i < count; i++) {
		if (!images[i]->lacked_name)
			continue;

		struct warning why = diagnose_names(images[i], &profile->arena);
		if (why.kind)
			array_push(&profile->gaps,
				   (struct profile_gap){ .binary = images[i]->shown_path,
							 .why = why });
	}
}

bool sample_starts_with_its_thread(const struct sample *sample, const struct frame_table *frames)
{
	return sample->tid == -1 &&
	       frame_table_get(frames, sample->frames[sample->depth - 1])->key.flags &
		       FRAME_FIRST_WORD;
}

void profile_add_fact(struct profile *profile, const char *key, const char *title,
		      const char *value)
{
	struct arena *arena = &profile->arena;

	if (value)
		array_push(&profile->facts, (struct profile_fact){ arena_strdup(arena, key),
								   arena_strdup(arena, title),
								   arena_strdup(arena, value) });
}
