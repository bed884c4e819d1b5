#include "base/str.h"
#include "cli/command.h"
#include "cli/commands/batch/batch_run.h"
#include "cli/commands/batch/shell_words.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "reports/batch/index_page.h"
#include "reports/batch/joined_csv.h"
#include "reports/batch/summary.h"

struct batch {
	const struct invocation *invocation;
	struct batch_file file;
	struct batch_names names;
	ARRAY(struct batch_job) jobs; /* by line */
	const char *index_file;
	string_list inputs; /* all files that are read */
	struct context context;

	struct batch_folder folder;
	ARRAY(struct batch_part) parts;
	struct batch_result result;
	struct arena arena;
	enum exit_code code;
};

static void note_exit_code(struct batch *batch, enum exit_code code)
{
	batch->code = MAX(batch->code, code);
}

static bool note_if_failed(struct batch *batch, bool ok, const struct error *err)
{
	if (!ok)
		note_exit_code(batch, command_fail(err));
	return ok;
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

static void add_inputs(struct batch *batch, const string_list *paths)
{
	array_for_each (path, paths)
		array_push(&batch->inputs, *path);
}

static void prepare_jobs(struct batch *batch)
{
	const struct invocation *invocation = batch->invocation;
	ARRAY(const struct naming *) namings = { 0 };

	array_push(&batch->inputs, batch->file.path);
	add_inputs(batch, &invocation->request.recordings);
	add_inputs(batch, &invocation->other_inputs);
	array_extend(&batch->jobs, batch->file.lines.count);
	array_for_each (job, &batch->jobs) {
		job->line = &batch->file.lines.items[job - batch->jobs.items];
		if (batch_job_prepare(job, invocation, &batch->names)) {
			array_push(&namings, &job->invocation.request.settings.naming);
		} else {
			struct error located = job->fault;

			error_add_context(&located, "%s:%zu", batch->file.path, job->line->number);
			note_exit_code(batch, command_fail(&located));
		}
		add_inputs(batch, &job->invocation.other_inputs);
	}
	batch->index_file = batch_names_claim_index(&batch->names);

	if (!namings.count)
		array_push(&namings, &invocation->request.settings.naming);
	batch->context = request_context(&invocation->request);
	context_init(&batch->context, namings.items, namings.count);
	array_free(&namings);
}

static bool is_joined(const struct batch_job *job)
{
	return job->file && job->invocation.request.format == FORMAT_CSV &&
	       !job->invocation.command->extension;
}

/* With subfolders, the folder itself has only the joined reports. */
static bool begin_folder(const struct batch *batch, struct batch_folder *folder,
			 const string_list *subfolders, struct error *err)
{
	string_list names = { 0 };

	/* They are removed in this order too, so no summary outlives the files that it tells of. */
	array_push(&names, batch->index_file);
	array_push(&names, BATCH_SUMMARY_CSV);
	array_push(&names, BATCH_SUMMARY_MARKDOWN);
	array_for_each (job, &batch->jobs)
		if (subfolders ? is_joined(job) : job->file != NULL)
			array_push(&names, job->file);
	for (size_t i = 0; subfolders && i < subfolders->count; i++)
		array_push(&names, arena_printf(&folder->arena, "%s/", subfolders->items[i]));

	bool ok = batch_folder_begin(folder, batch->result.command_line, &names, err);
	array_free(&names);
	return ok;
}

static bool write_own_file(struct batch *batch, struct batch_folder *folder, const char *name,
			   const struct batch_result *result)
{
	struct output output;
	struct error err;

	if (!note_if_failed(batch, batch_folder_open(folder, name, false, &output, &err), &err))
		return false;
	if (name == batch->index_file)
		index_page_print(result, output.file);
	else
		summary_print(result, &(struct view){ .out = output.file,
						      .format = request_format_of_file(name),
						      .top = SIZE_MAX });
	return note_if_failed(batch, batch_folder_commit(folder, name, &output, &err), &err);
}

/* False if it has no index page. */
static bool end_folder(struct batch *batch, struct batch_folder *folder,
		       const struct batch_result *result)
{
	struct error err;

	write_own_file(batch, folder, BATCH_SUMMARY_CSV, result);
	write_own_file(batch, folder, BATCH_SUMMARY_MARKDOWN, result);

	bool has_index = write_own_file(batch, folder, batch->index_file, result);
	note_if_failed(batch, batch_folder_end(folder, result, &err), &err);
	return has_index;
}

static void run_part(struct batch *batch, struct batch_part *part, struct batch_folder *folder,
		     string_list recordings, const struct error *failure)
{
	struct batch_run run = { .batch_file = batch->file.path,
				 .jobs = batch->jobs.items,
				 .job_count = batch->jobs.count,
				 .context = &batch->context,
				 .is_quiet = batch->invocation->is_quiet,
				 .recordings = recordings,
				 .folder = folder,
				 .part = part };

	note_exit_code(batch, batch_run(&run, failure));
}

static void extend_parts(struct batch *batch, size_t count)
{
	array_extend(&batch->parts, count);
	batch->result.parts = batch->parts.items;
	batch->result.part_count = count;
}

static bool run_summed(struct batch *batch, struct error *err)
{
	if (!begin_folder(batch, &batch->folder, NULL, err))
		return false;
	extend_parts(batch, 1);
	run_part(batch, batch->parts.items, &batch->folder, batch->invocation->request.recordings,
		 NULL);
	return true;
}

/* Its folder is what a batch on that recording alone would write. */
static void run_in_subfolder(struct batch *batch, struct batch_part *part, const char *recording)
{
	struct batch_folder folder = { .path = batch_folder_path(&batch->folder, part->name),
				       .inputs = &batch->inputs };
	struct batch_result result = {
		.title = arena_printf(&batch->arena, "%s: %s", batch->result.title, part->name),
		.command_line = batch->result.command_line,
		.started = batch->result.started,
		.parts = part,
		.part_count = 1,
	};
	struct error err;
	bool has_folder = begin_folder(batch, &folder, NULL, &err);

	run_part(batch, part, &folder, (string_list){ .items = &recording, .count = 1 },
		 has_folder ? NULL : &err);
	if (has_folder && end_folder(batch, &folder, &result))
		part->index_file = batch->index_file;
	batch_folder_deinit(&folder);
	/* Or the next recording's reports would suggest the names of this one. */
	context_forget_frames(&batch->context);
}

static void join_csv(struct batch *batch, size_t line)
{
	struct batch_folder *folder = &batch->folder;
	const char *name = batch->jobs.items[line].file;
	ARRAY(struct recording_csv) files = { 0 };
	struct output output = { 0 };
	struct error err;

	array_for_each (part, &batch->parts)
		if (part->lines.items[line].file)
			array_push(&files,
				   (struct recording_csv){
					   .recording = part->name,
					   .path = arena_printf(&batch->arena, "%s/%s/%s",
								folder->path, part->name, name) });
	if (files.count &&
	    note_if_failed(batch,
			   batch_folder_open(folder, name, false, &output, &err) &&
				   joined_csv_write(files.items, files.count, output.file, &err) &&
				   batch_folder_commit(folder, name, &output, &err),
			   &err))
		array_push(&batch->result.joined_files, name);
	output_abandon(&output);
	array_free(&files);
}

static bool run_each(struct batch *batch, struct error *err)
{
	const string_list *recordings = &batch->invocation->request.recordings;
	string_list subfolders = { 0 };

	batch_names_claim_folders(&batch->names, recordings, &subfolders);

	bool ok = begin_folder(batch, &batch->folder, &subfolders, err);
	extend_parts(batch, recordings->count);
	batch->result.has_subfolders = true;
	for (size_t i = 0; ok && i < recordings->count; i++) {
		batch->parts.items[i].name = subfolders.items[i];
		run_in_subfolder(batch, &batch->parts.items[i], recordings->items[i]);
	}
	for (size_t line = 0; ok && line < batch->jobs.count; line++)
		if (is_joined(&batch->jobs.items[line]))
			join_csv(batch, line);
	array_free(&subfolders);
	return ok;
}

static bool print_summary(struct batch *batch, struct error *err)
{
	struct output output = { .file = stdout };
	struct view view = invocation_view(batch->invocation, stdout);

	signals_set_pipe_exit_code(batch->code);
	view.format = FORMAT_TEXT;
	summary_print(&batch->result, &view);
	return output_commit(&output, err);
}

static bool load_file(struct batch *batch, struct error *err)
{
	struct warnings warnings = { 0 };
	bool ok = batch_file_load(&batch->file, batch->invocation->request.pattern, &warnings, err);

	if (ok && !batch->invocation->is_quiet)
		console_warn(&warnings);
	warnings_deinit(&warnings);
	return ok;
}

static bool run_batch(struct batch *batch, struct error *err)
{
	const struct invocation *invocation = batch->invocation;
	const struct args *args = &invocation->request.args;

	batch->folder = (struct batch_folder){ .path = args_string(args, "output-dir"),
					       .inputs = &batch->inputs };
	if (!batch->folder.path)
		return error_set(err, ERROR_USAGE, "batch needs --output-dir DIR");
	if (invocation->request.output_path)
		return error_set(err, ERROR_USAGE,
				 "-o names one report's file; the folder is --output-dir DIR");
	if (!load_file(batch, err))
		return false;
	batch->result = (struct batch_result){ .title = path_basename(batch->file.path),
					       .command_line = describe_command_line(batch),
					       .started = time(NULL) };
	prepare_jobs(batch);
	if (!(args_flag(args, "each") ? run_each(batch, err) : run_summed(batch, err)))
		return false;
	end_folder(batch, &batch->folder, &batch->result);
	return invocation->is_quiet || print_summary(batch, err);
}

static void batch_deinit(struct batch *batch)
{
	/* The context uses the settings of the jobs. */
	context_deinit(&batch->context);
	array_for_each (job, &batch->jobs)
		batch_job_deinit(job);
	array_for_each (part, &batch->parts)
		batch_part_deinit(part);

	array_free(&batch->jobs);
	array_free(&batch->parts);
	array_free(&batch->inputs);
	array_free(&batch->result.joined_files);
	batch_folder_deinit(&batch->folder);
	batch_names_deinit(&batch->names);
	batch_file_deinit(&batch->file);
	arena_deinit(&batch->arena);
}

static enum exit_code run(struct invocation *invocation)
{
	struct batch batch = { .invocation = invocation };
	struct error err;

	note_if_failed(&batch, run_batch(&batch, &err), &err);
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
		   "gets a file for each report, index.html, manifest.txt, summary.csv and "
		   "summary.md, in place of all that an earlier batch wrote there. A report that "
		   "fails sets the exit code, and the others are still written.",
	.examples = "perfsift batch nightly.batch perf.data --output-dir reports\n"
		    "perfsift batch nightly.batch runs/*.data --each --output-dir reports\n"
		    "perfsift batch nightly.batch --output-dir reports --tail 8s --format json",
	.first_word = "a file of reports",
	.options =
		(const struct option[]){
			{ "output-dir", "DIR", "the folder to write to; it is made if need be" },
			{ "each", NULL, "report on each recording apart, in a folder of its own" },
			KEEP_ARGUMENTS_OPTION,
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.run = run,
};
