#include "cli/commands/batch/batch_job.h"

#include "base/str.h"
#include "cli/commands.h"

static bool is_in_group(const struct option *option, const struct option_group *group)
{
	for (const struct option *member = group->options; member->name; member++)
		if (member == option)
			return true;
	return false;
}

/* There is one reading for all. Inlined frames, though, are left out for each report. */
static bool is_for_the_reading(const struct option *option)
{
	return str_equal(option->name, "keep-arguments") ||
	       (is_in_group(option, &symbol_options) && !str_equal(option->name, "inline")) ||
	       (is_in_group(option, &input_options) && !str_equal(option->name, "input"));
}

static bool check_own_options(const struct args *own, struct error *err)
{
	array_for_each (given, &own->options)
		if (is_for_the_reading(given->option))
			return error_set(err, ERROR_USAGE,
					 "--%s holds for all reports; give it to `perfsift batch`",
					 given->option->name);
	return !args_flag(own, "help") || error_set(err, ERROR_USAGE, "--help makes no report");
}

/* A repeated option means "or", so a line's own must replace the batch's rather than follow it. */
static bool is_inherited(const struct option *option, const struct command *command,
			 const struct args *own)
{
	if (is_for_the_reading(option) || is_in_group(option, &input_options))
		return false;
	if (command->extension && is_in_group(option, &output_options))
		return false;
	array_for_each (given, &own->options)
		if (given->option == option)
			return false;
	return true;
}

static void add_defaults(struct batch_job *job, const struct args *defaults,
			 const struct command *command, const struct args *own)
{
	struct command_options options;

	command_options_init(&options, command);
	array_for_each (given, &defaults->options) {
		const char *word =
			arena_printf(&job->arena, "--%s%s%s", given->option->name,
				     given->value ? "=" : "", given->value ? given->value : "");

		if (is_inherited(given->option, command, own) && option_find(options.groups, word))
			array_push(&job->argv, word);
	}
}

static bool understand(struct batch_job *job, const struct invocation *batch, struct error *err)
{
	const string_list *words = &job->line->words;
	const struct command *command = command_find(words->items[0], err);
	struct command_options options;
	struct args own;

	if (!command)
		return false;
	if (!command->create || command->stands_alone)
		return error_set(err, ERROR_USAGE,
				 "%s cannot be part of a batch, whose reports share one pass over "
				 "the recordings",
				 command->name);
	command_options_init(&options, command);

	bool ok = args_parse(&own, options.groups, words->items + 1, words->count - 1, err) &&
		  check_own_options(&own, err);
	if (ok)
		add_defaults(job, &batch->request.args, command, &own);
	args_deinit(&own);
	for (size_t i = 1; i < words->count; i++)
		array_push(&job->argv, words->items[i]);
	return ok &&
	       invocation_init(&job->invocation, command, job->argv.items, job->argv.count, err);
}

static void inherit_recordings(struct invocation *own, const struct invocation *batch)
{
	if (own->request.names_recordings)
		return;
	own->request.recordings.count = 0;
	array_for_each (recording, &batch->request.recordings)
		array_push(&own->request.recordings, *recording);
}

/* A command that was pasted in may name its input, as callee-split must. */
static bool check_same_input(const struct invocation *own, const struct invocation *batch,
			     struct error *err)
{
	const char *symfs = own->request.settings.symbols.symfs;
	const char *batch_symfs = batch->request.settings.symbols.symfs;

	for (size_t i = 0; i < own->request.recordings.count; i++)
		if (own->request.recordings.count != batch->request.recordings.count ||
		    !str_equal(own->request.recordings.items[i],
			       batch->request.recordings.items[i]))
			return error_set(
				err, ERROR_USAGE,
				"'%s' would be a recording, but all reports read those of the "
				"batch; quote a pattern that holds spaces",
				own->request.recordings.items[i]);
	return !symfs || (batch_symfs && str_equal(symfs, batch_symfs)) ||
	       error_set(err, ERROR_USAGE, "%s must also be the batch's --symfs", symfs);
}

static bool prepare(struct batch_job *job, const struct invocation *batch,
		    struct batch_folder *folder, struct error *err)
{
	const struct batch_line *line = job->line;
	struct invocation *own = &job->invocation;

	if (line->fault)
		return error_set(err, ERROR_USAGE, "%s", line->fault);
	if (!understand(job, batch, err))
		return false;
	inherit_recordings(own, batch);
	own->request.output_path = batch_folder_claim(folder, line->name, line->number, own, err);
	if (!own->request.output_path)
		return false;
	array_for_each (input, &own->other_inputs)
		array_push(&folder->inputs, *input);
	job->report = invocation_create_report(own, err);
	return job->report && check_same_input(own, batch, err);
}

void batch_job_prepare(struct batch_job *job, const struct invocation *batch,
		       struct batch_folder *folder)
{
	job->failed = !prepare(job, batch, folder, &job->error);
}

bool batch_job_open(struct batch_job *job, const struct batch_folder *folder)
{
	job->failed = job->failed || !batch_folder_open(folder, job->invocation.request.output_path,
							&job->output, &job->error);
	return !job->failed;
}

bool batch_job_finish(struct batch_job *job)
{
	job->failed = !report_conclude(job->report, &job->error);
	if (!job->failed) {
		report_print(job->report);
		job->failed = !output_commit(&job->output, &job->error);
	}
	return !job->failed;
}

void batch_job_deinit(struct batch_job *job)
{
	output_abandon(&job->output);
	report_destroy(job->report);
	invocation_deinit(&job->invocation);
	array_free(&job->argv);
	arena_deinit(&job->arena);
}
