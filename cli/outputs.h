/* Where a report and its further files go. */
#pragma once

#include "cli/command.h"
#include "cli/output.h"

enum { REPORT_FILES_MAX = 4 };

/* One that is not wanted has no FILE. */
struct outputs {
	struct output report;
	struct output files[REPORT_FILES_MAX];
	const char
		*appended_paths[REPORT_FILES_MAX]; /* these are opened only when they are written */
};

/*
 * `files` may be NULL. A further file on standard output takes the report's place there. Abandon
 * them also after a failure.
 */
bool outputs_open(struct outputs *outputs, const struct invocation *invocation,
		  const struct report_file *files, struct error *err);
/* The report comes last, so that a closed pipe cannot lose the files. */
bool outputs_write(struct outputs *outputs, struct report *report, struct error *err);
void outputs_abandon(struct outputs *outputs);
