/* Several results of one reading, each in its own file. */
#pragma once

#include "cli/command.h"
#include "cli/output.h"

enum { EXTRA_FILES_MAX = 3 };

/* The report, and the files that options name. One that is not wanted has no FILE. */
struct outputs {
	struct output report;
	struct output extras[EXTRA_FILES_MAX];
};

/*
 * `options` ends with NULL. An extra file on standard output takes the report's place there.
 * Abandon them also after a failure.
 */
bool outputs_open(struct outputs *outputs, const struct invocation *invocation,
		  const char *const *options, struct error *err);
/* Whether one of them, once committed, takes the place of this file. */
bool outputs_replace(const struct outputs *outputs, const char *path);
/* Before the report is printed, so that a closed pipe cannot lose them. */
bool outputs_commit_extras(struct outputs *outputs, struct error *err);
void outputs_abandon(struct outputs *outputs);
