#include "profile/arguments.h"

#include <ctype.h>

#include "base/str.h"

/*
 * Only the options that take a value in perf and in simpleperf alike. The value of any other passes
 * for the program, so that too much is cut rather than too little.
 */
static bool takes_value(const char *option, const char *next)
{
	static const char *const options[] = {
		"-C",	   "-D",	   "-F",       "-G",	       "-c",	    "-e",
		"-j",	   "-k",	   "-m",       "-o",	       "-p",	    "-r",
		"-t",	   "-u",	   "--app",    "--call-graph", "--clockid", "--control",
		"--count", "--cpu",	   "--delay",  "--duration",   "--event",   "--filter",
		"--freq",  "--mmap-pages", "--output", "--pid",	       "--symfs",   "--tid",
	};

	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (str_equal(option, options[i]))
			return true;
	return str_equal(option, "-f") && isdigit((unsigned char)*next);
}

static const char *next_word(const char *word)
{
	word += strcspn(word, " ");
	return word + strspn(word, " ");
}

/* The line is "RECORDER record OPTION... [--] PROGRAM ARGUMENT...". */
static const char *find_program(const char *line)
{
	const char *at = next_word(line);

	if (str_starts_with(at, "record "))
		at = next_word(at);
	while (*at == '-') {
		AUTO_FREE char *option = mem_strndup(at, strcspn(at, " "));

		at = next_word(at);
		if (str_equal(option, "--"))
			break;
		if (takes_value(option, at))
			at = next_word(at);
	}
	return at;
}

const char *command_without_arguments(const char *line, struct arena *arena)
{
	const char *arguments = next_word(find_program(line));

	if (!*arguments)
		return line;
	return arena_printf(arena, "%.*s[arguments left out]", (int)(arguments - line), line);
}
