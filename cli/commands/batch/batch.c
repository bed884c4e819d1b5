#include "base/file.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/commands/batch/batch_job.h"
#include "cli/commands/batch/shell_words.h"
#include "cli/console.h"
#include "cli/run.h"
#include "cli/signals.h"
#include "reports/batch/manifest.h"

struct batch {
	const struct invocation *invocation;
	struct batch_file file;
	struct batch_folder folder;
	ARRAY(struct batch_job) jobs;	/* by line; sized once */
	ARRAY(struct summary_row) rows; /* likewise */
	struct context context;
	struct report *manifest;
	struct warnings warnings;
	struct arena arena;
	enum exit_code code;
};

static void note_exit_code(struct batch *batch, enum exit_code code)
{
	batch->code = MAX(batch->code, code);
}

static void note_failure(struct batch *batch, const struct batch_job *job)
{
	struct error located = job->error;

	error_add_context(&located, "%s:%zu", batch->file.path, job->line->number);
	note_exit_code(batch, command_fail(&located));
}

static const char *describe_command_line(struct batch *batch)
{
	const struct args *args = &batch->invocation->request.args;
	AUTO_BUFFER struct buffer line = { 0 };

	buffer_puts(&line, "perfsift batch");
	array_for_each (word, &args->words)
		shell_append_word(&line, *word);
	array_for_each (given, &args->options) {
		/* Output is the same for any number of threads. */
		if (str_equal(given->option->name, "jobs"))
			continue;
		buffer_printf(&line, " --%s", given->option->name);
		if (given->value && given->option->value[0] == '[')
			buffer_printf(&line, "=%s", given->value);
		else if (given->value)
			shell_append_word(&line, given->value);
	}
	return arena_strdup(&batch->arena, buffer_text(&line));
}

static void init_context(struct batch *batch)
{
	ARRAY(const struct naming *) namings = { 0 };

	array_for_each (job, &batch->jobs)
		if (!job->failed)
			array_push(&namings, &job->invocation.request.settings.naming);
	if (!namings.count)
		array_push(&namings, &batch->invocation->request.settings.naming);
	batch->context = request_context(&batch->invocation->request);
	context_init(&batch->context, namings.items, namings.count);
	array_free(&namings);
}

static void prepare_jobs(struct batch *batch)
{
	array_extend(&batch->jobs, batch->file.lines.count);
	array_extend(&batch->rows, batch->file.lines.count);
	for (size_t i = 0; i < batch->jobs.count; i++) {
		batch->jobs.items[i].line = &batch->file.lines.items[i];
		batch_job_prepare(&batch->jobs.items[i], batch->invocation, &batch->folder);
	}
	array_for_each (job, &batch->jobs)
		if (!batch_job_open(job, &batch->folder))
			note_failure(batch, job);
	init_context(batch);
	array_for_each (job, &batch->jobs)
		if (!job->failed)
			report_connect(job->report, &job->invocation.request, &batch->context,
				       invocation_view(&job->invocation, job->output.file));
	batch->manifest = manifest_create(&(struct manifest_question){
		describe_command_line(batch), batch->rows.items, batch->rows.count });
	batch->manifest->query.frames = batch->context.frames;
}

static bool read_recordings(struct batch *batch, struct error *err)
{
	const struct invocation *invocation = batch->invocation;
	struct progress_bar *bar = progress_bar_start(!invocation->is_quiet);
	ARRAY(struct query *) queries = { 0 };

	array_for_each (job, &batch->jobs)
		if (!job->failed)
			array_push(&queries, &job->report->query);
	array_push(&queries, &batch->manifest->query);

	batch->context.progress = progress_bar_counter(bar);

	bool ok = query_run_files(&batch->context, &invocation->request.recordings, queries.items,
				  queries.count, err);
	progress_bar_stop(bar);
	array_free(&queries);
	return ok;
}

static void finish_job(struct batch *batch, struct batch_job *job)
{
	if (!batch_job_finish(job))
		note_failure(batch, job);
	else
		note_exit_code(batch, exit_code_of(job->report));
	if (job->invocation.is_quiet)
		return;

	/* Most are about the recording, and the same for every report. */
	AUTO_FREE char *name = mem_printf("%.60s", job->line->name);
	array_for_each (warning, &job->report->query.result.warnings.list) {
		struct warning first = *warning;

		first.repeats = 0;
		if (!warnings_find_key(&batch->warnings, warning_key(warning)))
			warnings_add(&batch->warnings, &first, name);
	}
}

static struct summary_row summarize(struct batch *batch, const struct batch_job *job)
{
	AUTO_BUFFER struct buffer command = { 0 };

	array_for_each (word, &job->line->words)
		shell_append_word(&command, *word);
	return (struct summary_row){
		.name = job->line->name,
		.command = arena_strdup(&batch->arena, buffer_text(&command)),
		.file = job->failed ? NULL : path_basename(job->invocation.request.output_path),
		.report = job->failed ? NULL : job->report,
		.error = job->failed ? &job->error : NULL,
	};
}

/* Text is the manifest, and the other formats are summaries. */
static void write_own_file(struct batch *batch, const char *name, enum format format)
{
	struct output output;
	struct error err;
	bool ok = batch_folder_open(&batch->folder, batch_folder_path(&batch->folder, name),
				    &output, &err);

	if (ok) {
		struct view view = { output.file, format, SIZE_MAX };

		if (format == FORMAT_TEXT) {
			batch->manifest->view = view;
			report_print(batch->manifest);
		} else {
			summary_print(batch->rows.items, batch->rows.count, &view);
		}
		ok = output_commit(&output, &err);
	}
	if (!ok)
		note_exit_code(batch, command_fail(&err));
}

static bool print_summary(struct batch *batch, struct error *err)
{
	struct output output = { .file = stdout };
	struct view view = invocation_view(batch->invocation, stdout);

	console_warn(&batch->warnings);
	signals_set_pipe_exit_code(batch->code);
	view.format = FORMAT_TEXT;
	summary_print(batch->rows.items, batch->rows.count, &view);
	return output_commit(&output, err);
}

static bool run_batch(struct batch *batch, struct error *err)
{
	const struct invocation *invocation = batch->invocation;

	if (!batch->folder.path)
		return error_set(err, ERROR_USAGE, "batch needs --output-dir DIR");
	if (invocation->request.output_path)
		return error_set(err, ERROR_USAGE,
				 "-o names one report's file; the folder is --output-dir DIR");
	if (!batch_file_load(&batch->file, invocation->request.pattern, &batch->warnings, err) ||
	    !file_make_folder(batch->folder.path, err))
		return false;
	array_push(&batch->folder.inputs, batch->file.path);
	array_for_each (recording, &invocation->request.recordings)
		array_push(&batch->folder.inputs, *recording);
	array_for_each (input, &invocation->other_inputs)
		array_push(&batch->folder.inputs, *input);

	prepare_jobs(batch);
	if (!read_recordings(batch, err))
		return false;
	for (size_t i = 0; i < batch->jobs.count; i++) {
		if (!batch->jobs.items[i].failed)
			finish_job(batch, &batch->jobs.items[i]);
		batch->rows.items[i] = summarize(batch, &batch->jobs.items[i]);
	}
	write_own_file(batch, BATCH_MANIFEST, FORMAT_TEXT);
	write_own_file(batch, BATCH_SUMMARY_CSV, FORMAT_CSV);
	write_own_file(batch, BATCH_SUMMARY_MARKDOWN, FORMAT_MARKDOWN);
	return invocation->is_quiet || print_summary(batch, err);
}

static void batch_deinit(struct batch *batch)
{
	report_destroy(batch->manifest);
	/* Reports use the context, which uses the settings of the jobs. */
	array_for_each (job, &batch->jobs) {
		report_destroy(job->report);
		job->report = NULL;
	}
	context_deinit(&batch->context);
	array_for_each (job, &batch->jobs)
		batch_job_deinit(job);

	array_free(&batch->jobs);
	array_free(&batch->rows);
	array_free(&batch->folder.inputs);
	batch_folder_deinit(&batch->folder);
	batch_file_deinit(&batch->file);
	warnings_deinit(&batch->warnings);
	arena_deinit(&batch->arena);
}

static enum exit_code run(struct invocation *invocation)
{
	struct batch batch = { invocation, .folder.path = args_string(&invocation->request.args,
								      "output-dir") };
	struct error err;

	if (!run_batch(&batch, &err))
		note_exit_code(&batch, command_fail(&err));
	batch_deinit(&batch);
	return batch.code;
}

const struct command batch_command = {
	.name = "batch",
	.usage = "FILE [RECORDING...] --output-dir DIR [options]",
	.summary = "Many reports from one reading",
	.details = "FILE has a named report on each line, with a shell's quoting and comments:\n"
		   "\n"
		   "  draw: split Renderer::draw --depth 2\n"
		   "  allocs: owners @alloc --format csv\n"
		   "  picture: flame -o render.svg --thread RenderThread\n"
		   "\n"
		   "Options given here hold for every line that does not give its own. The folder "
		   "gets a file for\n"
		   "each report, manifest.txt, summary.csv and summary.md. A report that fails "
		   "sets the exit code,\n"
		   "and the others are still written.",
	.examples = "perfsift batch nightly.batch perf.data --output-dir reports\n"
		    "perfsift batch nightly.batch --output-dir reports --tail 8s --format json",
	.first_word = "a file of reports",
	.options =
		(const struct option[]){
			{ "output-dir", "DIR", "the folder to write to; it is made if need be" },
			KEEP_ARGUMENTS_OPTION,
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.run = run,
};
