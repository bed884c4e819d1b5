#include "reports/cache.h"

#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "record/gather.h"

struct cache {
	struct report report;
	struct gathering gathering;
};

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	(void)query;
	return scan->profile->symbolizer ||
	       error_set(err, ERROR_USAGE, "it holds its names already, and needs no binaries");
}

/*
 * Resolving the stacks is all that is wanted of the samples: it marks the binaries that were hit.
 */
static void *begin(struct query *query)
{
	return query;
}

static void add(void *part, const struct sample *sample)
{
	(void)part;
	(void)sample;
}

static void leave(struct query *query, struct profile_scan *scan)
{
	gathering_add(&REPORT_OF(struct cache, query)->gathering, scan->profile->symbolizer);
}

static int compare_files(const void *left, const void *right)
{
	return strcmp(((const struct gathered_file *)left)->path,
		      ((const struct gathered_file *)right)->path);
}

static bool conclude(struct report *report, struct error *err)
{
	struct gathering *gathering = &REPORT_OF(struct cache, report)->gathering;

	/* The user has not asked for inline frames, and few system libraries have them. */
	warnings_drop(&report->query.result.warnings, WARN_NO_DEBUG_INFO);
	warnings_merge(&report->query.result.warnings, &gathering->warnings, NULL);
	if (gathering->warnings.list.count)
		report->status = REPORT_CHECK_FAILED;
	array_sort(&gathering->files, compare_files);
	return gathering_finish(gathering, err);
}

static void write_json(const struct cache *self)
{
	struct json json = report_begin_bare_json(&self->report);

	json_string(&json, "folder", self->gathering.root);
	json_begin_array(&json, "rows");
	array_for_each (file, &self->gathering.files) {
		json_begin_object(&json, NULL);
		json_string(&json, "path", file->path);
		json_string(&json, "source", file->source);
		json_unsigned(&json, "bytes", file->size);
		json_bool(&json, "added", file->is_new);
		json_end_object(&json);
	}
	json_end_array(&json);
	report_end_json(&self->report, &json);
}

static void print_table(const struct cache *self)
{
	const struct gathering *gathering = &self->gathering;
	const struct view *view = &self->report.view;
	struct table *table = table_create(view);
	uint64_t bytes = 0;

	table_add_column(table, (struct column){ "Bytes", "bytes", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "State", "state", COLUMN_TEXT });
	table_add_column(table, (struct column){ "File", "path", COLUMN_NAME });
	table_add_column(table, (struct column){ "From", "source", COLUMN_NAME });
	array_for_each (file, &gathering->files) {
		bytes += file->size;
		table_add_row(table, file->is_new ? ROW_PLAIN : ROW_DIM);
		table_count(table, file->size);
		table_text(table, file->is_new ? "added" : "present");
		table_text(table, file->path);
		table_text(table, file->source);
	}
	view_heading(view, "%zu file%s in %s, %s", gathering->files.count,
		     plural(gathering->files.count), gathering->root, units_bytes(bytes).text);
	view_blank_line(view);
	table_print(table);
	table_destroy(table);
}

static void print(struct report *report)
{
	if (report->view.format == FORMAT_JSON)
		write_json(REPORT_OF(struct cache, report));
	else
		print_table(REPORT_OF(struct cache, report));
}

static void deinit(struct report *report)
{
	gathering_deinit(&REPORT_OF(struct cache, report)->gathering);
}

static bool check_request(const struct request *request, struct error *err)
{
	if (!request->output_path)
		return error_set(err, ERROR_USAGE,
				 "cache needs a folder: perfsift cache RECORDING -o DIR");
	array_for_each (recording, &request->recordings)
		if (!str_equal(*recording, "-") && access(*recording, R_OK) != 0)
			return error_errno(err, "%s: cannot open", *recording);
	return true;
}

struct report *cache_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	static const struct projection projection = { .coverage = COVERS_ALL_EVENTS,
						      .enter = enter,
						      .begin = begin,
						      .add = add,
						      .leave = leave };
	const char *folder = request->output_path;

	if (!check_request(request, err) || !file_make_folder(folder, err))
		return NULL;
	/* The list of files goes to standard output. */
	request->output_path = NULL;
	request->settings.naming.keeps_inlined = true;

	struct cache *self = report_create(sizeof(*self), &ops, projection);
	return report_if(&self->report, gathering_init(&self->gathering, folder, err));
}
