/* A command as data: one definition feeds dispatch, option parsing and --help. */
#pragma once

#include "reports/report.h"

enum exit_code {
	EXIT_DONE = 0,
	EXIT_NO = 1, /* a check failed, or a pattern matched nothing */
	EXIT_TROUBLE = 2,
	EXIT_CANNOT_TELL = 3,
};

enum { COMMAND_GROUPS_MAX = 14 };

/* Beside those of query/settings.h. */
extern const struct option_group side_options, output_options, general_options;

#define REPORT_OPTIONS                                                                       \
	&input_options, &symbol_options, &name_options, &selection_options, &window_options, \
		&range_options, &weight_options, &output_options

#define KEEP_ARGUMENTS_OPTION                                                              \
	{                                                                                  \
		"keep-arguments", NULL,                                                    \
			"include the recorded command's arguments, which may hold secrets" \
	}

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* A command line that has been understood. */
struct invocation {
	const struct command *command;
	struct request request;
	string_list other_inputs; /* the files that its options read */
	enum color_choice color;
	bool is_quiet;
	bool is_captured; /* the library keeps the report that would go to standard output */
};

struct command {
	const char *name;
	const char *usage;    /* what follows the name */
	const char *summary;  /* one line */
	const char *details;  /* wrapped paragraphs; or NULL */
	const char *examples; /* a line each */
	/* What it needs before the recordings, such as "a pattern"; or NULL. */
	const char *first_word;
	const struct option *options; /* its own; or NULL */
	const struct option_group *groups[COMMAND_GROUPS_MAX];
	bool shows_all_rows;  /* text is not cut to 40 rows */
	bool stands_alone;    /* a batch cannot hold it */
	bool writes_snapshot; /* so its output may replace one */
	/* Only for a result that is no table but a file for another program: its extension. */
	const char *(*extension)(const struct args *args);

	/* A report has `create`. Any other command has `run`, which prints its own errors. */
	report_creator *create;
	enum exit_code (*run)(struct invocation *invocation);
};

bool command_has_group(const struct command *command, const struct option_group *group);

/* Its own options, its groups and the general ones, ending with NULL. */
struct command_options {
	struct option_group own;
	const struct option_group *groups[COMMAND_GROUPS_MAX + 3];
};
void command_options_init(struct command_options *options, const struct command *command);

/*
 * `argv` is without the command's name, and is borrowed. With --help it is not checked further.
 * Deinit the invocation also after a failure.
 */
bool invocation_init(struct invocation *invocation, const struct command *command,
		     const char *const *argv, size_t argc, struct error *err);
void invocation_deinit(struct invocation *invocation);

/* Of a command that is a report. */
struct report *invocation_create_report(struct invocation *invocation, struct error *err);
/* Looks at the stream to choose width and colour. */
struct view invocation_view(const struct invocation *invocation, FILE *out);

/* Refuses to write to a path, which may be NULL, that is an input or holds a profile. */
bool invocation_check_output(const struct invocation *invocation, const char *path,
			     struct error *err);

/* Prints the error, and gives the exit code for its kind. */
enum exit_code command_fail(const struct error *err);
