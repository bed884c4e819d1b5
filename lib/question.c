#include "lib/question.h"

#include "base/str.h"
#include "cli/destination.h"

static bool has_option(const struct command *command, const char *word)
{
	struct command_options options;

	command_options_init(&options, command);
	return option_find(options.groups, word) != NULL;
}

bool command_gives_json(const struct command *command)
{
	return !command->extension && has_option(command, "--format");
}

static const char *anchored(struct arena *arena, const char *folder, const char *path)
{
	return folder && path[0] != '/' ? arena_printf(arena, "%s/%s", folder, path) :
					  arena_strdup(arena, path);
}

static bool takes_path(const struct option *option)
{
	return str_equal(option->value, "FILE") || str_equal(option->value, "DIR");
}

/* A command's first word is among the arguments, so its recordings cannot come first as words. */
static void add_recordings(string_list *words, struct arena *arena, const struct command *command,
			   const string_list *paths, const char *folder)
{
	array_for_each (path, paths) {
		bool looks_like_option = (*path)[0] == '-' && (*path)[1];

		if (command->first_word || looks_like_option)
			array_push(words, "--input");
		array_push(words, anchored(arena, folder, *path));
	}
}

static void add_options(string_list *words, struct arena *arena, const struct command *command,
			const struct args *args, const char *folder)
{
	array_for_each (given, &args->options) {
		const char *name = given->option->name;
		const char *value = given->value && takes_path(given->option) ?
					    anchored(arena, folder, given->value) :
					    given->value;
		const char *word = value ? arena_printf(arena, "--%s=%s", name, value) :
					   arena_printf(arena, "--%s", name);

		if (!str_equal(name, "input") && has_option(command, word))
			array_push(words, word);
	}
}

/* Arguments that cannot be parsed are reported when the whole line is. */
static bool names_output_file(const struct command *command, const string_list *words)
{
	struct command_options options;
	struct error ignored;
	struct args args;

	command_options_init(&options, command);

	const struct given_option *output =
		args_parse(&args, options.groups, words->items, words->count, &ignored) ?
			args_find(&args, "output") :
			NULL;
	bool names_one = output && str_equal(output->option->value, "FILE") &&
			 !destination_is_standard(output->value);

	args_deinit(&args);
	return names_one;
}

struct question *question_create(const struct command *command, const struct request *opening,
				 const char *folder, const char *const *arguments,
				 struct error *err)
{
	struct question *question = question_retain(mem_zeroed(1, sizeof(*question)));
	string_list own = { 0 }, words = { 0 };

	for (; arguments && *arguments; arguments++)
		array_push(&own, arena_strdup(&question->words, *arguments));
	if (command_gives_json(command) && !names_output_file(command, &own))
		array_push(&words, "--format=json");
	if (opening) {
		add_options(&words, &question->words, command, &opening->args, folder);
		add_recordings(&words, &question->words, command, &opening->recordings, folder);
	}
	array_for_each (word, &own)
		array_push(&words, *word);

	bool ok = invocation_init(&question->invocation, command, words.items, words.count, err) &&
		  (!args_flag(&question->invocation.request.args, "help") ||
		   error_set(err, ERROR_USAGE, "--help is for the program"));
	question->invocation.is_captured = true;
	array_free(&own);
	array_free(&words);
	if (ok)
		return question;
	question_release(question);
	return NULL;
}

struct question *question_retain(struct question *question)
{
	question->users++;
	return question;
}

void question_release(struct question *question)
{
	if (!question || --question->users)
		return;
	context_deinit(&question->context);
	invocation_deinit(&question->invocation);
	arena_deinit(&question->words);
	free(question);
}
