#include "reports/batch/manifest.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <zlib.h>
#include <zstd.h>

#include "base/str.h"

struct manifest_input {
	string_list facts;     /* whole lines */
	string_list build_ids; /* "ID  PATH" */
};

struct manifest {
	struct report report;
	struct manifest_question question;
	ARRAY(struct manifest_input) inputs;
	struct interner texts;
};

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	(void)query;
	(void)err;
	scan->window = TIME_RANGE_EMPTY;
	return true;
}

static void *begin(struct query *query)
{
	return query;
}

PRINTF_LIKE(3, 4)
static void add_line(struct manifest *self, string_list *lines, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	AUTO_FREE char *line = mem_vprintf(format, args);
	va_end(args);
	array_push(lines, interner_keep(&self->texts, line));
}

static void add_facts(struct manifest *self, string_list *lines, const struct profile *profile)
{
	struct stat file;

	add_line(self, lines, "Input: %s", profile_title(profile->path));
	add_line(self, lines, "  Format: %s", profile->format);
	if (!str_equal(profile->path, "-") && stat(profile->path, &file) == 0 &&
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
static void add_recorded_ids(struct manifest *self, string_list *lines,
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

static void add_ids_of_frames(struct manifest *self, string_list *lines,
			      const struct frame_table *frames)
{
	for (uint32_t id = 0; id < frame_table_count(frames); id++) {
		const struct frame_key *key = &frame_table_get(frames, id)->key;

		if (key->build_id && key->binary)
			add_line(self, lines, "%s  %s", key->build_id, frame_recorded_path(key));
	}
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
	struct manifest *self = REPORT_OF(struct manifest, query);
	const struct profile *profile = scan->profile;
	struct manifest_input input = { 0 };

	add_facts(self, &input.facts, profile);
	if (profile->symbolizer)
		add_recorded_ids(self, &input.build_ids, &profile->symbolizer->header->catalog);
	else
		add_ids_of_frames(self, &input.build_ids, profile->frames);
	array_sort(&input.build_ids, compare_by_path);
	array_push(&self->inputs, input);
}

static void print_input(const struct view *view, const struct manifest_input *input)
{
	const char *previous = NULL;

	view_blank_line(view);
	array_for_each (line, &input->facts)
		view_line(view, "%s", *line);
	view_line(view, "  Build ids:%s", input->build_ids.count ? "" : " none recorded");
	array_for_each (line, &input->build_ids) {
		if (*line != previous)
			view_line(view, "    %s", *line);
		previous = *line;
	}
}

static void print(struct report *report)
{
	const struct manifest *self = REPORT_OF(struct manifest, report);
	const struct manifest_question *question = &self->question;
	const struct view *view = &report->view;

	view_line(view, "Command: %s", question->command_line);
	view_line(view, "Versions: %s, elfutils %s, zlib %s, zstd %s", PACKAGE_STRING,
		  dwfl_version(NULL), zlibVersion(), ZSTD_versionString());
	array_for_each (input, &self->inputs)
		print_input(view, input);
	view_blank_line(view);
	view_line(view, "Reports:");
	for (size_t i = 0; i < question->row_count; i++) {
		const struct summary_row *row = &question->rows[i];

		view_line(view, "  %s: %s  # %s", row->name, row->command,
			  row->file ? row->file : "failed");
	}
}

static void deinit(struct report *report)
{
	struct manifest *self = REPORT_OF(struct manifest, report);

	array_for_each (input, &self->inputs) {
		array_free(&input->facts);
		array_free(&input->build_ids);
	}
	array_free(&self->inputs);
	interner_deinit(&self->texts);
}

struct report *manifest_create(const struct manifest_question *question)
{
	static const struct report_ops ops = { .print = print, .deinit = deinit };
	/* Its window is empty, so there is nothing to add. */
	static const struct projection projection = {
		.coverage = COVERS_RECORDED_EVENTS, .enter = enter, .begin = begin, .leave = leave
	};
	struct manifest *self = report_create(sizeof(*self), &ops, projection);

	self->question = *question;
	return &self->report;
}
