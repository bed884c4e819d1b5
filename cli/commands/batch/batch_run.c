#include "cli/commands/batch/batch_run.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "base/str.h"
#include "cli/console.h"
#include "cli/run.h"
#include "reports/batch/first_rows.h"
#include "reports/batch/input_survey.h"

/*
 * Each report has tables of its own, and one that prints as it reads has a file open. Past this
 * many, reading the recordings again costs less than the cache misses of one more report.
 */
enum { REPORTS_PER_READING = 100 };

/* A report between its creation and its file. It must stay in place, as its output does. */
struct live_report {
	const struct batch_job *job;
	struct line_result *result;
	struct invocation invocation;
	struct report *report;
	struct output output;
};

struct batch_progress {
	const struct batch_run *run;
	uint64_t recordings_version;
	bool has_surveyed;
	struct warnings warnings;
	enum exit_code code;
};

static void fail_line(struct batch_progress *progress, const struct live_report *live,
		      struct error *err)
{
	const struct batch_run *run = progress->run;

	line_result_fail(live->result, err, &run->part->texts);
	if (run->part->name)
		error_add_context(err, "%s", run->part->name);
	error_add_context(err, "%s:%zu", run->batch_file, live->job->line->number);

	enum exit_code code = command_fail(err);
	progress->code = MAX(progress->code, code);
}

static void end_report(struct live_report *live)
{
	output_abandon(&live->output);
	report_destroy(live->report);
	invocation_deinit(&live->invocation);
	*live = (struct live_report){ 0 };
}

static bool start_report(const struct batch_run *run, struct live_report *live, struct error *err)
{
	const struct batch_job *job = live->job;

	if (!batch_folder_open(run->folder, job->file, job->invocation.command->writes_snapshot,
			       &live->output, err))
		return false;
	live->report = batch_job_create_report(job, &run->recordings,
					       batch_folder_path(run->folder, job->file),
					       &live->invocation, err);
	if (live->report)
		report_connect(live->report, &live->invocation.request, run->context,
			       invocation_view(&live->invocation, live->output.file));
	return live->report != NULL;
}

/* Most are about the recording, and the same for every report. */
static void collect_warnings(struct batch_progress *progress, const struct live_report *live)
{
	const char *folder = progress->run->part->name;
	AUTO_FREE char *name = mem_printf("%s%s%.60s", folder ? folder : "", folder ? ": " : "",
					  live->result->name);

	array_for_each (warning, &live->report->query.result.warnings.list) {
		struct warning first = *warning;

		first.repeats = 0;
		if (!warnings_find_key(&progress->warnings, warning_key(warning)))
			warnings_add(&progress->warnings, &first, name);
	}
}

/* Only a report sees the stacks, but what is wrong with them is a fault of the recording. */
static void note_stack_warnings(struct batch_part *part, const struct report *report)
{
	static const char *const keys[] = { "broken-stacks", "no-call-graph" };

	for (size_t i = 0; part->inputs.count == 1 && i < COUNT_OF(keys); i++) {
		const struct warning *found =
			warnings_find_key(&report->query.result.warnings, keys[i]);

		if (found && !warnings_find_key(&part->inputs.items->warnings, keys[i]))
			warnings_add(&part->inputs.items->warnings, found, NULL);
	}
}

static bool finish_report(struct batch_progress *progress, struct live_report *live,
			  struct error *err)
{
	const struct batch_run *run = progress->run;
	struct report *report = live->report;
	struct interner *texts = &run->part->texts;

	if ((report->ops->read && !report_read(report, run->context, &run->recordings, err)) ||
	    !report_conclude(report, err))
		return false;
	if (!report_print(report, err) ||
	    !batch_folder_commit(run->folder, live->job->file, &live->output, err))
		return false;

	progress->code = MAX(progress->code, exit_code_of(report));
	live->result->file = live->job->file;
	line_result_take(live->result, report, texts);
	note_stack_warnings(run->part, report);
	if (!live->invocation.command->extension && !str_ends_with(live->job->file, ".html")) {
		AUTO_FREE char *rows = first_rows_of(report, live->invocation.request.output_path);

		live->result->first_rows = interner_keep(texts, rows);
	}
	return true;
}

/* Changes when a file does. 0 if one is a pipe, which can be read only once. */
static uint64_t version_of(const string_list *recordings)
{
	uint64_t version = 1;

	array_for_each (path, recordings) {
		struct stat status = { 0 };

		if (str_equal(*path, "-") || str_equal(*path, "/dev/stdin") ||
		    (stat(*path, &status) == 0 && !S_ISREG(status.st_mode) &&
		     !S_ISDIR(status.st_mode)))
			return 0;
		if (S_ISREG(status.st_mode)) {
			uint64_t fields[] = { version, status.st_ino, (uint64_t)status.st_size,
					      (uint64_t)status.st_mtim.tv_sec,
					      (uint64_t)status.st_mtim.tv_nsec };

			version = hash_bytes(fields, sizeof(fields)) | 1;
		}
	}
	return version;
}

static bool read_recordings(struct batch_progress *progress, struct live_report *lives,
			    size_t count, struct error *err)
{
	const struct batch_run *run = progress->run;
	struct progress_bar *bar = progress_bar_start(!run->is_quiet);
	ARRAY(struct query *) queries = { 0 };
	struct input_survey survey;
	bool is_first = !progress->has_surveyed;

	for (size_t i = 0; i < count; i++)
		if (!lives[i].report->ops->read)
			array_push(&queries, &lives[i].report->query);
	input_survey_init(&survey, run->part, run->context->frames);
	if (is_first)
		array_push(&queries, &survey.query);
	progress->has_surveyed = true;

	run->context->progress = progress_bar_counter(bar);
	bool ok =
		query_run_files(run->context, &run->recordings, queries.items, queries.count, err);
	run->context->progress = NULL;
	progress_bar_stop(bar);

	if (!ok && is_first && survey.next_input < run->part->inputs.count)
		run->part->inputs.items[survey.next_input].error =
			interner_keep(&run->part->texts, err->text);
	input_survey_deinit(&survey);
	array_free(&queries);
	return ok &&
	       (is_first || version_of(&run->recordings) == progress->recordings_version ||
		error_set(err, ERROR_IO, "a recording changed while the batch was reading it"));
}

/* Starts as many reports as there is room for, from line `*next` on. */
static size_t start_reports(struct batch_progress *progress, size_t *next,
			    struct live_report *lives, size_t room)
{
	const struct batch_run *run = progress->run;
	size_t count = 0;
	struct error err;

	for (; *next < run->job_count && count < room; ++*next) {
		struct live_report *live = &lives[count];

		if (!run->jobs[*next].file)
			continue;
		*live = (struct live_report){ .job = &run->jobs[*next],
					      .result = &run->part->lines.items[*next] };
		if (start_report(run, live, &err)) {
			count++;
		} else {
			fail_line(progress, live, &err);
			end_report(live);
		}
	}
	return count;
}

static bool make_reports(struct batch_progress *progress, struct error *err)
{
	const struct batch_run *run = progress->run;
	size_t room = progress->recordings_version ? REPORTS_PER_READING : run->job_count;
	AUTO_FREE struct live_report *lives = mem_zeroed(room, sizeof(*lives));
	bool ok = true;

	for (size_t next = 0; ok && next < run->job_count;) {
		size_t count = start_reports(progress, &next, lives, room);

		ok = (!count && progress->has_surveyed) ||
		     read_recordings(progress, lives, count, err);
		for (struct live_report *live = lives; live < lives + count; live++) {
			struct error own;

			if (ok && !finish_report(progress, live, &own))
				fail_line(progress, live, &own);
			if (ok && !live->invocation.is_quiet)
				collect_warnings(progress, live);
			end_report(live);
		}
	}
	return ok;
}

static void start_part(const struct batch_run *run)
{
	struct batch_part *part = run->part;

	array_for_each (path, &run->recordings)
		array_push(&part->inputs, (struct batch_input){ .path = *path });
	for (const struct batch_job *job = run->jobs; job < run->jobs + run->job_count; job++) {
		array_push(&part->lines, (struct line_result){ .name = job->line->name,
							       .command = job->command_line });
		if (!job->file)
			line_result_fail(array_last(&part->lines), &job->fault, &part->texts);
	}
}

enum exit_code batch_run(const struct batch_run *run, const struct error *failure)
{
	struct batch_progress progress = { .run = run,
					   .recordings_version = version_of(&run->recordings) };
	struct error err;

	start_part(run);
	if (!failure && !make_reports(&progress, &err))
		failure = &err;
	if (failure) {
		command_fail(failure);
		progress.code = EXIT_TROUBLE;
		array_for_each (line, &run->part->lines)
			if (!line->file && !line->error)
				line_result_fail(line, failure, &run->part->texts);
	}
	console_warn(&progress.warnings);
	warnings_deinit(&progress.warnings);
	return progress.code;
}
