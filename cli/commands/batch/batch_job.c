#include "cli/commands/batch/batch_job.h"

#include "base/str.h"
#include "cli/commands.h"
#include "cli/commands/batch/shell_words.h"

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
	if (str_equal(option->name, "format") &&
	    request_format_of_file(args_string(own, "output")) != FORMAT_TEXT)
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

static bool init_invocation(const struct batch_job *job, const struct command *command,
			    const string_list *recordings, struct invocation *own,
			    struct error *err)
{
	if (!invocation_init(own, command, job->argv.items, job->argv.count, err))
		return false;
	if (!own->request.names_recordings) {
		own->request.recordings.count = 0;
		array_for_each (recording, recordings)
			array_push(&own->request.recordings, *recording);
	}
	return true;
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
	ok = ok && init_invocation(job, command, &batch->request.recordings, &job->invocation, err);
	job->invocation.request.batch_args = &batch->request.args;
	return ok;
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

/* Creating a report checks its options, and settles how the line names its frames. */
static const char *prepare(struct batch_job *job, const struct invocation *batch,
			   struct batch_names *names, struct error *err)
{
	const struct batch_line *line = job->line;
	struct invocation *own = &job->invocation;

	if (line->fault)
		error_format(err, ERROR_USAGE, "%s", line->fault);
	if (line->fault || !understand(job, batch, err))
		return NULL;
	own->request.output_path = batch_names_claim(names, line->name, line->number, own, err);

	struct report *trial = own->request.output_path ? invocation_create_report(own, err) : NULL;
	bool ok = trial && check_same_input(own, batch, err);
	report_destroy(trial);
	return ok ? own->request.output_path : NULL;
}

bool batch_job_prepare(struct batch_job *job, const struct invocation *batch,
		       struct batch_names *names)
{
	AUTO_BUFFER struct buffer command_line = { 0 };

	array_for_each (word, &job->line->words)
		shell_append_word(&command_line, *word);
	job->command_line = arena_strdup(&job->arena, buffer_text(&command_line));
	job->file = prepare(job, batch, names, &job->fault);
	return job->file != NULL;
}

void batch_job_deinit(struct batch_job *job)
{
	invocation_deinit(&job->invocation);
	array_free(&job->argv);
	arena_deinit(&job->arena);
}

struct report *batch_job_create_report(const struct batch_job *job, const string_list *recordings,
				       const char *path, struct invocation *invocation,
				       struct error *err)
{
	if (!init_invocation(job, job->invocation.command, recordings, invocation, err))
		return NULL;
	invocation->request.batch_args = job->invocation.request.batch_args;
	invocation->request.output_path = path;
	return invocation_create_report(invocation, err);
}
