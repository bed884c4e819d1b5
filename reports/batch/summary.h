/* How each report of a batch came out, as one table. */
#pragma once

#include "reports/report.h"

struct summary_row {
	const char *name;
	const char *command;	     /* with its arguments */
	const char *file;	     /* NULL if it failed */
	const struct report *report; /* likewise */
	const struct error *error;   /* NULL unless it failed */
};

/* Text is short, as the errors stand beside it on the terminal. */
void summary_print(const struct summary_row *rows, size_t count, const struct view *view);
