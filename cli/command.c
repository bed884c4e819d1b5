#include "cli/command.h"

#include "base/str.h"
#include "base/text/suggest.h"
#include "cli/console.h"
#include "cli/output.h"

void command_options_init(struct command_options *options, const struct command *command)
{
	size_t count = 0;

	*options = (struct command_options){ .own = { "Options", command->options } };
	options->groups[count++] = &options->own;
	for (size_t i = 0; i < COMMAND_GROUPS_MAX && command->groups[i]; i++)
		options->groups[count++] = command->groups[i];
	options->groups[count] = &general_options;
}

static bool has_group(const struct command *command, const struct option_group *group)
{
	for (size_t i = 0; i < COMMAND_GROUPS_MAX; i++)
		if (command->groups[i] == group)
			return true;
	return false;
}

static bool sort_words(struct invocation *invocation, struct error *err)
{
	const struct command *command = invocation->command;
	const struct args *args = &invocation->args;
	size_t from_standard_input = 0;

	if (command->first_word && !args->words.count)
		return error_set(err, ERROR_USAGE, "%s needs %s: perfsift %s %s", command->name,
				 command->first_word, command->name, command->usage);
	array_for_each (word, &args->words) {
		if (command->first_word && !invocation->pattern)
			invocation->pattern = *word;
		else
			array_push(&invocation->recordings, *word);
	}
	array_for_each (given, &args->options) {
		if (str_equal(given->option->name, "input"))
			array_push(&invocation->recordings, given->value);
		else if (given->option->is_input)
			array_push(&invocation->other_inputs, given->value);
	}

	array_for_each (path, &invocation->recordings)
		from_standard_input += str_equal(*path, "-");
	invocation->names_recordings = invocation->recordings.count;
	if (!invocation->names_recordings)
		array_push(&invocation->recordings, "perf.data");
	return from_standard_input < 2 || !has_group(command, &input_options) ||
	       error_set(err, ERROR_USAGE, "standard input can be read only once");
}

bool invocation_init(struct invocation *invocation, const struct command *command,
		     const char *const *argv, size_t argc, struct error *err)
{
	struct settings *settings = &invocation->settings;
	/* Without the group, an option such as --thread is the command's own affair. */
	bool selects = has_group(command, &selection_options);
	struct command_options options;

	*invocation = (struct invocation){ command };
	command_options_init(&options, command);
	if (!args_parse(&invocation->args, options.groups, argv, argc, err))
		return false;
	if (args_flag(&invocation->args, "help"))
		return true;
	if (!sort_words(invocation, err) ||
	    !settings_init(settings, &invocation->args, selects, err))
		return false;
	if (command->shows_all_rows && !settings->top_was_given)
		settings->top = SIZE_MAX;
	return true;
}

void invocation_deinit(struct invocation *invocation)
{
	settings_deinit(&invocation->settings);
	array_free(&invocation->recordings);
	array_free(&invocation->other_inputs);
	args_deinit(&invocation->args);
}

bool invocation_check_output(const struct invocation *invocation, const char *path,
			     struct error *err)
{
	return output_spares(path, &invocation->recordings, err) &&
	       output_spares(path, &invocation->other_inputs, err);
}

enum exit_code command_fail(const struct error *err)
{
	console_say("%s", err->text);
	return err->kind == ERROR_NO_MATCH ? EXIT_NO : EXIT_TROUBLE;
}
