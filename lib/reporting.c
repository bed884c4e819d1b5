/* Any command of the table that is a report, with its result in memory. */
#include "cli/commands.h"
#include "cli/outputs.h"
#include "lib/handle.h"
#include "reports/format/capture.h"

struct report_call {
	struct perfsift_profile *handle;
	const char *command;
	const char *const *arguments;
	enum report_status status;
	struct capture capture;
};

/* Recording takes the signals and the children of the whole process. */
static bool check_records_nothing(const struct args *args, struct error *err)
{
	return !(args_flag(args, "base-command") || args_flag(args, "head-command")) ||
	       error_set(err, ERROR_USAGE, "only the program can record commands");
}

static bool write_report(struct report_call *call, struct question *question, struct report *report,
			 struct error *err)
{
	struct outputs outputs = { 0 };
	bool ok = outputs_open(&outputs, &question->invocation, report->ops->files, err);
	FILE *file = outputs.report.file;

	ok = ok &&
	     handle_answer(call->handle, question, report, file ? file : call->capture.view.out,
			   err) &&
	     outputs_write(&outputs, report, err);
	if (ok && !file)
		ok = report_print(report, err);
	outputs_abandon(&outputs);
	handle_keep_warnings(call->handle, &report->query.result.warnings);
	call->status = report->status;
	return ok;
}

static bool make_report(void *state, unsigned worker, struct error *err)
{
	struct report_call *call = state;
	const struct command *command = command_find(call->command, err);

	(void)worker;
	if (!command)
		return false;
	if (!command->create)
		return error_set(err, ERROR_USAGE, "%s is no report; only the program can run it",
				 command->name);

	struct question *question = handle_question(call->handle, command, call->arguments, err);
	struct report *report =
		question && check_records_nothing(&question->invocation.request.args, err) ?
			invocation_create_report(&question->invocation, err) :
			NULL;
	bool ok = report && write_report(call, question, report, err);

	report_destroy(report);
	question_release(question);
	return ok;
}

static enum perfsift_status capture_call(struct report_call *call,
					 bool (*work)(void *state, unsigned worker,
						      struct error *err),
					 char **result, size_t *size)
{
	static const enum perfsift_status statuses[] = {
		[REPORT_OK] = PERFSIFT_OK,
		[REPORT_CHECK_FAILED] = PERFSIFT_CHECK_FAILED,
		[REPORT_INCONCLUSIVE] = PERFSIFT_INCONCLUSIVE,
	};

	capture_begin(&call->capture, FORMAT_JSON);

	enum perfsift_status status = handle_call(call->handle, work, call);
	*result = capture_end(&call->capture);
	if (size)
		*size = status == PERFSIFT_OK ? call->capture.size : 0;
	if (status == PERFSIFT_OK)
		return statuses[call->status];
	free(*result);
	*result = NULL;
	return status;
}

enum perfsift_status perfsift_report(struct perfsift_profile *profile, const char *command,
				     const char *const *arguments, char **result, size_t *size)
{
	struct report_call call = { .handle = profile, .command = command, .arguments = arguments };

	return capture_call(&call, make_report, result, size);
}

static void describe_command(struct json *json, const struct command *command)
{
	struct command_options options;

	json_begin_object(json, NULL);
	json_string(json, "name", command->name);
	json_string(json, "summary", command->summary);
	json_string(json, "details", command->details);
	json_bool(json, "takes_pattern", command->first_word != NULL);
	json_bool(json, "gives_json", command_gives_json(command));
	json_bool(json, "gives_file", command->extension != NULL);
	json_begin_array(json, "options");
	command_options_init(&options, command);
	for (const struct option_group **group = options.groups; *group != &general_options;
	     group++) {
		for (const struct option *option = (*group)->options; option && option->name;
		     option++) {
			json_begin_object(json, NULL);
			json_string(json, "name", option->name);
			json_string(json, "value", option->value);
			json_string(json, "help", option->help);
			json_end_object(json);
		}
	}
	json_end_array(json);
	json_end_object(json);
}

static bool describe_commands(void *state, unsigned worker, struct error *err)
{
	const struct report_call *call = state;
	struct json json = { .out = call->capture.view.out };

	(void)worker;
	(void)err;
	json_begin_array(&json, NULL);
	for (const struct command_row *row = command_table; row->command; row++)
		if (row->command->create)
			describe_command(&json, row->command);
	json_end_array(&json);
	return true;
}

enum perfsift_status perfsift_commands(struct perfsift_profile *profile, char **result,
				       size_t *size)
{
	return capture_call(&(struct report_call){ .handle = profile }, describe_commands, result,
			    size);
}

void perfsift_free(char *result)
{
	free(result);
}
