/* Records a line for the shell, out of sight, and times it. */
#pragma once

#include "record/recorder.h"

struct shell_run {
	struct child_result child;
	uint64_t elapsed;  /* nanoseconds, without perf's start and end; 0 if unknown */
	char *last_output; /* the end of what a command that failed has printed; or NULL */
};

/*
 * Files beside `output` come and go. `limit` is in nanoseconds. The caller frees the last output.
 * A command that fails is no error.
 */
bool shell_run_record(struct perf_plan *plan, const char *line, const char *output, uint64_t limit,
		      struct shell_run *run, struct error *err);
