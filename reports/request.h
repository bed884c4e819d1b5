/* A report as a user asks for it: by the words and options of a command line. */
#pragma once

#include "query/settings.h"
#include "reports/format/table.h"

struct request {
	const char *command;
	struct args args;
	const struct args *batch_args; /* of the batch that it is a line of; or NULL */
	const char *pattern;	       /* the first word, for a command that takes one */
	string_list recordings; /* the other words and each -i; perf.data if there are none */
	bool names_recordings;
	bool keeps_arguments; /* of the recorded command */

	struct settings settings;
	enum format format;
	size_t top;		 /* rows to show; SIZE_MAX for all */
	const char *output_path; /* NULL for standard output */
};

/* How a command takes its words and options. */
struct request_form {
	bool takes_pattern;
	bool selects;	     /* see settings_init */
	bool shows_all_rows; /* text is not cut to 40 rows */
};

/* Fills in the rest from `args`, which has the pattern if one is taken. Deinit also after a
 * failure. */
bool request_read(struct request *request, struct request_form form, struct error *err);
void request_deinit(struct request *request);

/* What the extension of an output asks for; text for any other, and for NULL. */
enum format request_format_of_file(const char *path);

/* A context with the request's symbols, workers and strictness. It still needs context_init. */
struct context request_context(const struct request *request);
