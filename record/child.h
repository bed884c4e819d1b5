/* Running another program. Each `argv` ends with NULL, and its first word is sought in $PATH. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

bool child_is_installed(const char *program);

/* Whether it ran and succeeded. What it prints, on either stream, is appended to `said`. */
bool child_capture(const char *const *argv, struct buffer *said);

enum child_end { CHILD_FINISHED, CHILD_TIMED_OUT, CHILD_INTERRUPTED };

struct child_result {
	enum child_end end;
	int status; /* as a shell gives it: 128 plus the number of a fatal signal */
};

/*
 * Runs it on this process's streams. It is sent SIGINT when this process is interrupted or told to
 * end, and `limit` nanoseconds (0 for never) after the file `start_mark` has appeared.
 */
bool child_supervise(const char *const *argv, const char *start_mark, uint64_t limit,
		     struct child_result *result, struct error *err);
