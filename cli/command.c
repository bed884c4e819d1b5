#include "cli/command.h"

#include <unistd.h>

#include "base/str.h"
#include "cli/console.h"
#include "cli/destination.h"

void command_options_init(struct command_options *options, const struct command *command)
{
	size_t count = 0;

	*options = (struct command_options){ .own = { "Options", command->options } };
	options->groups[count++] = &options->own;
	for (size_t i = 0; i < COMMAND_GROUPS_MAX && command->groups[i]; i++)
		options->groups[count++] = command->groups[i];
	options->groups[count] = &general_options;
}

bool command_has_group(const struct command *command, const struct option_group *group)
{
	for (size_t i = 0; i < COMMAND_GROUPS_MAX; i++)
		if (command->groups[i] == group)
			return true;
	return false;
}

static bool check_inputs(struct invocation *invocation, struct error *err)
{
	size_t from_standard_input = 0;

	array_for_each (given, &invocation->request.args.options)
		if (given->option->is_input)
			array_push(&invocation->other_inputs, given->value);
	array_for_each (path, &invocation->request.recordings)
		from_standard_input += str_equal(*path, "-");
	return from_standard_input < 2 || !command_has_group(invocation->command, &input_options) ||
	       error_set(err, ERROR_USAGE, "standard input can be read only once");
}

static bool read_terminal_options(struct invocation *invocation, struct error *err)
{
	static const char *const colors[] = { "auto", "always", "never", NULL };
	const struct args *args = &invocation->request.args;
	int color = args_flag(args, "color") ? COLOR_ALWAYS : COLOR_AUTO;
	bool ok = args_choice(args, "color", colors, &color, err);

	invocation->color = (enum color_choice)color;
	invocation->is_quiet = args_flag(args, "quiet");
	return ok;
}

bool invocation_init(struct invocation *invocation, const struct command *command,
		     const char *const *argv, size_t argc, struct error *err)
{
	struct request *request = &invocation->request;
	struct request_form form = { .takes_pattern = command->first_word != NULL,
				     .selects = command_has_group(command, &selection_options),
				     .shows_all_rows = command->shows_all_rows };
	struct command_options options;

	*invocation = (struct invocation){ .command = command, .request.command = command->name };
	command_options_init(&options, command);
	if (!args_parse(&request->args, options.groups, argv, argc, err))
		return false;
	if (args_flag(&request->args, "help"))
		return true;
	if (command->first_word && !request->args.words.count)
		return error_set(err, ERROR_USAGE, "%s needs %s: perfsift %s %s", command->name,
				 command->first_word, command->name, command->usage);
	return read_terminal_options(invocation, err) && request_read(request, form, err) &&
	       check_inputs(invocation, err);
}

void invocation_deinit(struct invocation *invocation)
{
	request_deinit(&invocation->request);
	array_free(&invocation->other_inputs);
}

/* The exports share the options of tables, but cannot be shaped by them, nor be read on a terminal.
 */
static bool check_file_output(const struct invocation *invocation, struct error *err)
{
	const struct command *command = invocation->command;
	const struct args *args = &invocation->request.args;

	if (!command->extension || !command_has_group(command, &output_options))
		return true;
	if (args_flag(args, "format") || args_flag(args, "top"))
		return error_set(err, ERROR_USAGE,
				 "%s writes no table, so it takes neither --format nor --top",
				 command->name);
	if (!invocation->is_captured && destination_is_standard(invocation->request.output_path) &&
	    isatty(STDOUT_FILENO))
		return error_set(err, ERROR_USAGE, "%s does not write to a terminal; add -o %s%s",
				 command->name, command->name, command->extension(args));
	return true;
}

struct report *invocation_create_report(struct invocation *invocation, struct error *err)
{
	struct report *report = invocation->command->create(&invocation->request, err);

	return report ? report_if(report, check_file_output(invocation, err)) : NULL;
}

struct view invocation_view(const struct invocation *invocation, FILE *out)
{
	enum color_choice color = invocation->color;

	return (struct view){ .out = out,
			      .format = invocation->request.format,
			      .top = invocation->request.top,
			      .width = console_width(out),
			      .color = color == COLOR_AUTO ? console_has_color(out) :
							     color == COLOR_ALWAYS,
			      .unicode = console_has_unicode() };
}

bool invocation_check_output(const struct invocation *invocation, const char *path,
			     struct error *err)
{
	return destination_spares_inputs(path, &invocation->request.recordings, err) &&
	       destination_spares_inputs(path, &invocation->other_inputs, err) &&
	       destination_spares_profiles(path, invocation->command->writes_snapshot, err);
}

enum exit_code command_fail(const struct error *err)
{
	console_say("%s", err->text);
	return err->kind == ERROR_NO_MATCH ? EXIT_NO : EXIT_TROUBLE;
}
