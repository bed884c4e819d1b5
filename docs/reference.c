/*
 * reference man|markdown
 *
 * Prints the man page or docs/commands.md from the tables that --help is made of.
 */
#include <stdio.h>

#include "base/str.h"
#include "cli/command.h"
#include "cli/commands.h"

struct markup {
	const char *start;
	const char *section; /* these two stand before a title */
	const char *subsection;
	const char *code_start;
	const char *code_end;
	const char *list_start;
	const char *term; /* before an option, between it and its help, and after */
	const char *definition;
	const char *term_end;
	const char *paragraph;
	const char *end;
	void (*put)(const char *text);
	void (*put_code)(const char *text);
};

static void put_plain(const char *text)
{
	fputs(text, stdout);
}

static void put_markdown(const char *text)
{
	for (bool in_code = false; *text; text++) {
		in_code ^= *text == '`';
		if (!in_code && strchr("<>|*_[", *text))
			putchar('\\');
		putchar(*text);
	}
}

static void put_roff(const char *text)
{
	for (const char *at = text; *at; at++) {
		if ((at == text || at[-1] == '\n') && (*at == '.' || *at == '\''))
			fputs("\\&", stdout);
		if (*at == '-' || *at == '\\')
			putchar('\\');
		if (*at == '\'')
			fputs("\\(aq", stdout);
		else if (*at != '`')
			putchar(*at == '\\' ? 'e' : *at);
	}
}

static const struct markup roff = {
	.start = ".\\\" Made by `make update-docs` from the tables in cli/.\n"
		 ".TH PERFSIFT 1 \"\" \"" PACKAGE_STRING "\"\n.ad l\n.nh\n"
		 ".SH NAME\nperfsift \\- answer questions about perf and simpleperf recordings\n"
		 ".SH SYNOPSIS\n.B perfsift\n.I command\n.RI [ pattern ]\n.RI [ recording "
		 "...]\n.RI [ options ]\n"
		 ".SH DESCRIPTION\nA recording defaults to perf.data, and \\- is standard input. "
		 "Several are summed.\n"
		 "Snapshots, folded text and simpleperf's protobuf traces are read as well.\n"
		 ".PP\nA pattern is text that a function's qualified name contains, =name, "
		 "re:REGEX, bin:text,\n"
		 "or one of @alloc, @libc, @stl, @atomics, @locks, @plt, @kernel and @runtime.\n",
	.section = ".SH ",
	.subsection = ".SS ",
	.code_start = ".PP\n.EX\n",
	.code_end = "\n.EE\n",
	.list_start = "",
	.term = ".TP\n\\fB",
	.definition = "\\fR\n",
	.term_end = "\n",
	.paragraph = ".PP\n",
	.end = ".SH \"EXIT STATUS\"\n.TP\n0\nDone. A damaged recording gives what could be read, "
	       "with a warning.\n"
	       ".TP\n1\nA check failed, or a pattern or anchor matched nothing.\n"
	       ".TP\n2\nBad usage or unreadable input; with \\-\\-strict, damaged input too.\n"
	       ".TP\n3\nThe gate cannot tell.\n"
	       ".SH ENVIRONMENT\n.TP\nDEBUGINFOD_URLS\nServers to ask for symbols. Without it the "
	       "network is never used.\n"
	       ".TP\nPERF_BUILDID_DIR\nperf's build\\-id cache, instead of ~/.debug.\n"
	       ".TP\nTMPDIR\nWhere piped input waits, instead of /var/tmp.\n"
	       ".TP\nNO_COLOR, COLUMNS\nTurn colour off; set the width of the terminal.\n"
	       ".SH \"SEE ALSO\"\n.BR perf\\-record (1),\nand the pages in perfsift's "
	       "documentation folder.\n",
	.put = put_roff,
	.put_code = put_roff,
};

static const struct markup markdown = {
	.start = "<!-- Made by `make update-docs` from the tables in cli/. -->\n# Commands\n\n"
		 "This is `perfsift COMMAND --help` for every command. [reports.md](reports.md) "
		 "says what the\n"
		 "shared options mean in detail.\n",
	.section = "\n## ",
	.subsection = "\n### ",
	.code_start = "\n```text\n",
	.code_end = "\n```\n",
	.list_start = "\n| Option | Meaning |\n|---|---|\n",
	.term = "| `",
	.definition = "` | ",
	.term_end = " |\n",
	.paragraph = "\n",
	.end = "",
	.put = put_markdown,
	.put_code = put_plain,
};

typedef ARRAY(const struct option_group *) group_list;

static void put_line(const struct markup *markup, const char *lead, const char *text)
{
	fputs(lead, stdout);
	markup->put(text);
	putchar('\n');
}

static void put_code(const struct markup *markup, const char *text)
{
	fputs(markup->code_start, stdout);
	markup->put_code(text);
	fputs(markup->code_end, stdout);
}

static void put_options(const struct markup *markup, const struct option *options)
{
	fputs(markup->list_start, stdout);
	for (; options->name; options++) {
		AUTO_FREE char *spelling = option_spelling(options);

		fputs(markup->term, stdout);
		markup->put_code(spelling);
		fputs(markup->definition, stdout);
		markup->put(options->help);
		fputs(markup->term_end, stdout);
	}
}

static void remember(group_list *groups, const struct option_group *group)
{
	array_for_each (known, groups)
		if (*known == group)
			return;
	array_push(groups, group);
}

static void put_command(const struct markup *markup, const struct command *command,
			group_list *groups)
{
	AUTO_FREE char *usage = mem_printf("perfsift %s %s", command->name, command->usage);
	AUTO_FREE char *details = mem_strdup(command->details ? command->details : "");
	AUTO_BUFFER struct buffer shared = { 0 };

	put_line(markup, markup->subsection, command->name);
	put_code(markup, usage);
	put_line(markup, markup->paragraph, command->summary);
	for (char *paragraph = details, *gap; *paragraph; paragraph = gap + 2) {
		gap = strstr(paragraph, "\n\n");
		if (gap)
			*gap = '\0';
		put_line(markup, markup->paragraph, paragraph);
		if (!gap)
			break;
	}
	put_code(markup, command->examples);
	if (command->options)
		put_options(markup, command->options);
	for (size_t i = 0; i < COMMAND_GROUPS_MAX && command->groups[i]; i++) {
		const char *title = command->groups[i]->title;
		const char *aside = strstr(title, " (");

		buffer_printf(&shared, "%s%.*s", i ? ", " : "Shared options: ",
			      (int)(aside ? aside - title : (long)strlen(title)), title);
		remember(groups, command->groups[i]);
	}
	if (shared.size)
		put_line(markup, markup->paragraph, buffer_text(&shared));
}

int main(int argc, char **argv)
{
	const struct markup *markup = argc > 1 && str_equal(argv[1], "man") ? &roff : &markdown;
	group_list groups = { 0 };

	fputs(markup->start, stdout);
	for (const struct command_row *row = command_table; row->command; row++) {
		if (command_row_new_heading(row))
			put_line(markup, markup->section, row->heading);
		put_command(markup, row->command, &groups);
	}
	put_line(markup, markup->section, "Shared options");
	remember(&groups, &general_options);
	array_for_each (group, &groups) {
		put_line(markup, markup->subsection, (*group)->title);
		put_options(markup, (*group)->options);
	}
	fputs(markup->end, stdout);
	array_free(&groups);
	return 0;
}
