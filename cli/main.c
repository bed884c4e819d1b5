#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/str.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/run.h"
#include "cli/signals.h"

static void adjust_limits(void)
{
	struct rlimit files;

	/* A `--threads` directory has a file for each CPU. */
	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
#ifdef M_ARENA_MAX
	/* Each arena reserves 64 MiB of address space, which counts under `ulimit -v`. */
	mallopt(M_ARENA_MAX, 8);
	/* Left alone, glibc raises this threshold, and arrays that grow then leave holes in the
	 * heap. */
	mallopt(M_MMAP_THRESHOLD, 512 << 10);
	mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
}

/* Options may stand before the command, so its name is the first word that is no option's value. */
static size_t find_command_word(const string_list *words)
{
	const struct option_group *const shared[] = { REPORT_OPTIONS, &general_options, NULL };
	size_t i = 0;

	for (; i < words->count && words->items[i][0] == '-' && words->items[i][1]; i++) {
		const char *word = words->items[i];
		const struct option *option = option_find(shared, word);
		bool is_whole = word[1] == '-' ? !strchr(word, '=') : !word[2];
		struct error ignored;

		if (option ? option->value && option->value[0] != '[' && is_whole :
			     is_whole && i + 2 < words->count &&
				     !command_find(words->items[i + 1], &ignored))
			i++;
	}
	return MIN(i, words->count);
}

static bool has_word(const string_list *words, const char *wanted)
{
	array_for_each (word, words)
		if (str_equal(*word, wanted))
			return true;
	return false;
}

static enum exit_code finish_printing(void)
{
	struct output standard = { .file = stdout };
	struct error err;

	return output_commit(&standard, &err) ? EXIT_DONE : command_fail(&err);
}

static enum exit_code run_without_command(const string_list *words)
{
	struct error err;

	if (has_word(words, "--version") || has_word(words, "-V")) {
		puts(PACKAGE_STRING);
	} else if (has_word(words, "--help") || has_word(words, "-h")) {
		help_print_program(stdout);
	} else if (words->count) {
		error_format(&err, ERROR_USAGE, "no command was given; see perfsift --help");
		return command_fail(&err);
	} else {
		help_print_program(stderr);
		return EXIT_TROUBLE;
	}
	return finish_printing();
}

static enum exit_code run_command(const char *name, const string_list *rest)
{
	struct error err;
	struct invocation invocation;
	const struct command *command = command_find(name, &err);
	enum exit_code code;

	if (!command)
		return command_fail(&err);
	if (!invocation_init(&invocation, command, rest->items, rest->count, &err)) {
		code = command_fail(&err);
	} else if (args_flag(&invocation.request.args, "help")) {
		help_print_command(stdout, command);
		code = finish_printing();
	} else {
		code = command->run ? command->run(&invocation) : run_report(&invocation);
	}
	invocation_deinit(&invocation);
	return code;
}

int main(int argc, char **argv)
{
	string_list words = { (const char **)argv + 1, argc > 0 ? (size_t)argc - 1 : 0 };

	signals_install();
	adjust_limits();
	if (words.count && str_equal(words.items[0], "help"))
		words.items[0] = "--help";

	size_t at = find_command_word(&words);
	if (at == words.count)
		return run_without_command(&words);

	const char *name = words.items[at];
	memmove(&words.items[at], &words.items[at + 1],
		(--words.count - at) * sizeof(*words.items));
	return run_command(name, &words);
}
