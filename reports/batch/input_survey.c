#include "reports/batch/input_survey.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/str.h"

/* A recording lists its binaries. Of any other file, only the frames tell. */
static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	(void)query;
	(void)err;
	if (scan->profile->symbolizer)
		scan->window = TIME_RANGE_EMPTY;
	return true;
}

typedef ARRAY(bool) frame_flags;

static void *begin(struct query *query)
{
	(void)query;
	return mem_zeroed(1, sizeof(frame_flags));
}

static void add(void *part, const struct sample *sample)
{
	frame_flags *is_used = part;

	for (size_t i = 0; i < sample->depth; i++) {
		if (sample->frames[i] >= is_used->count)
			array_extend(is_used, sample->frames[i] + 1);
		is_used->items[sample->frames[i]] = true;
	}
}

PRINTF_LIKE(3, 4)
static void add_line(struct input_survey *self, string_list *lines, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *line = mem_vprintf(format, args);
	va_end(args);
	array_push(lines, interner_keep(&self->part->texts, line));
}

static void merge(struct query *query, void *part)
{
	struct input_survey *self = CONTAINER_OF(query, struct input_survey, query);
	frame_flags *is_used = part;

	for (uint32_t id = 0; id < is_used->count; id++) {
		const struct frame_key *key =
			is_used->items[id] ? &frame_table_get(query->frames, id)->key : NULL;

		if (key && key->build_id && key->binary)
			add_line(self, &self->part->inputs.items[self->next_input].build_ids,
				 "%s  %s", key->build_id, frame_recorded_path(key));
	}
	array_free(is_used);
	free(is_used);
}

static void add_facts(struct input_survey *self, string_list *lines, const struct profile *profile)
{
	struct stat file;

	add_line(self, lines, "Input: %s", profile_title(profile->file));
	if (profile->run_count > 1)
		add_line(self, lines, "  Run: %s", profile->path);
	add_line(self, lines, "  Format: %s", profile->format);
	if (!str_equal(profile->file, "-") && stat(profile->file, &file) == 0 &&
	    S_ISREG(file.st_mode))
		add_line(self, lines, "  Bytes: %jd", (intmax_t)file.st_size);
	add_line(self, lines, "  Samples: %" PRIu64, profile->sample_records);
	array_for_each (event, &profile->events)
		if (!event->is_derived)
			add_line(self, lines, "  Event: %s", event->name);
	array_for_each (fact, &profile->facts)
		add_line(self, lines, "  %s: %s", fact->title, fact->value);
}

/* An id stands in a table of the recording, or in the map record itself. */
static void add_recorded_ids(struct input_survey *self, string_list *lines,
			     const struct catalog *catalog)
{
	for (uint32_t path = 0; path < catalog->notes.count; path++)
		if (catalog->notes.items[path].build_id.size)
			add_line(self, lines, "%s  %s",
				 build_id_format(&catalog->notes.items[path].build_id).hex,
				 interner_string(&catalog->texts, path));
	array_for_each (binary, &catalog->binaries)
		if ((*binary)->build_id.size)
			add_line(self, lines, "%s  %s", build_id_format(&(*binary)->build_id).hex,
				 (*binary)->path);
}

static int compare_by_path(const void *left, const void *right)
{
	const char *a = *(const char *const *)left;
	const char *b = *(const char *const *)right;
	int order = strcmp(a + strcspn(a, " "), b + strcspn(b, " "));

	return order ? order : strcmp(a, b);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	struct input_survey *self = CONTAINER_OF(query, struct input_survey, query);
	const struct profile *profile = scan->profile;
	struct batch_input *input = &self->part->inputs.items[self->next_input];

	add_facts(self, &input->facts, profile);
	if (profile->symbolizer)
		add_recorded_ids(self, &input->build_ids, &profile->symbolizer->header->catalog);
	array_for_each (event, &profile->events)
		if (!self->runs_seen && !event->is_derived && event->samples)
			add_line(self, &input->events, "%s", event->name);
	input->samples = saturating_add(input->samples, profile->sample_records);
	input->duration = saturating_add(input->duration,
					 profile->has_times ? time_range_length(profile->times) :
							      profile->elapsed);
	input->lacks_sample_counts |= profile->lacks_sample_counts;
	warnings_merge(&input->warnings, scan->warnings, NULL);
	if (++self->runs_seen < profile->run_count)
		return;
	array_sort(&input->build_ids, compare_by_path);
	input->was_read = true;
	self->runs_seen = 0;
	self->next_input++;
}

void input_survey_init(struct input_survey *survey, struct batch_part *part,
		       struct frame_table *frames)
{
	static const struct projection projection = {
		.coverage = COVERS_RECORDED_EVENTS,
		.enter = enter,
		.begin = begin,
		.add = add,
		.merge = merge,
		.leave = leave,
	};

	*survey = (struct input_survey){ .query = { .projection = projection, .frames = frames },
					 .part = part };
}

void input_survey_deinit(struct input_survey *survey)
{
	query_result_deinit(&survey->query.result);
}
