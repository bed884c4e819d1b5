#include "cli/help.h"

#include <ctype.h>

#include "cli/commands.h"

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

static const char patterns[] =
	"Patterns:\n"
	"  text       the qualified name contains it; with a '(' in it, the full name does\n"
	"  =name      the name is exactly that\n"
	"  re:REGEX   PCRE2 finds it in the full name\n"
	"  bin:text   the binary's path contains it\n"
	"  @set       @alloc, @libc, @stl, @atomics, @locks, @plt, @kernel or @runtime\n";

static void print_examples(FILE *out, const char *lines)
{
	fputs("\nExamples:\n", out);
	for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
		length = strcspn(lines, "\n");
		fprintf(out, "  %.*s\n", (int)length, lines);
	}
}

void help_print_program(FILE *out)
{
	fputs("perfsift answers questions about Linux perf and Android simpleperf recordings.\n\n"
	      "Usage: perfsift COMMAND [PATTERN] [RECORDING...] [options]\n\n"
	      "A recording defaults to perf.data, and - is standard input. Several are summed.\n",
	      out);
	for (const struct command_row *row = command_table; row->command; row++) {
		if (command_row_new_heading(row))
			fprintf(out, "\n%s:\n", row->heading);
		fprintf(out, "  %-14s%s\n", row->command->name, row->command->summary);
	}
	fprintf(out, "\n%s", patterns);
	print_examples(out, "perfsift info perf.data\n"
			    "perfsift split 'CanvasContext::draw' --symfs binary_cache --thread "
			    "RenderThread --depth 2\n"
			    "perfsift owners @alloc --tail 8s --until-last retrace::retraceCall\n"
			    "perfsift fold --weight samples | flamegraph.pl > out.svg");
	fputs("\nExit status: 0 done; 1 nothing matched, or a check failed; 2 bad usage or input;\n"
	      "3 the gate cannot tell.\n\n"
	      "`perfsift COMMAND --help` lists a command's options, and --version gives the "
	      "version.\n",
	      out);
}

/* Lines after the first start at the column where the caller has put that. */
static void print_wrapped(FILE *out, const char *text, int column)
{
	const size_t room = HELP_WIDTH - (size_t)column;

	for (const char *space; strlen(text) > room && (space = memrchr(text, ' ', room + 1));
	     text = space + 1)
		fprintf(out, "%.*s\n%*s", (int)(space - text), text, column, "");
	fprintf(out, "%s\n", text);
}

/* Fills its paragraphs. Indented lines stay as they are. */
static void print_details(FILE *out, const char *details)
{
	AUTO_FREE char *text = mem_strdup(details);

	for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1)
		if (!isspace((unsigned char)*line) && !isspace((unsigned char)end[1]))
			*end = ' ';
	fputc('\n', out);
	for (char *rest = text; rest;)
		print_wrapped(out, strsep(&rest, "\n"), 0);
}

static void print_option(FILE *out, const struct option *option)
{
	AUTO_FREE char *spelling = option_spelling(option);
	int width = fprintf(out, "  %s", spelling);

	if (width >= HELP_COLUMN)
		width = fprintf(out, "\n") - 1;
	fprintf(out, "%*s", HELP_COLUMN - width, "");
	print_wrapped(out, option->help, HELP_COLUMN);
}

static bool takes_patterns(const struct command_options *options)
{
	return option_find(options->groups, "--focus") != NULL;
}

void help_print_command(FILE *out, const struct command *command)
{
	struct command_options options;

	command_options_init(&options, command);
	fprintf(out, "Usage: perfsift %s %s\n\n%s\n", command->name, command->usage,
		command->summary);
	if (command->details)
		print_details(out, command->details);
	print_examples(out, command->examples);
	for (const struct option_group *const *group = options.groups; *group; group++) {
		if ((*group)->options)
			fprintf(out, "\n%s:\n", (*group)->title);
		for (const struct option *option = (*group)->options; option && option->name;
		     option++) {
			AUTO_FREE char *word = mem_printf("--%s", option->name);
			if (option_find(options.groups, word) == option)
				print_option(out, option);
		}
	}
	if (takes_patterns(&options))
		fprintf(out, "\n%s", patterns);
}
