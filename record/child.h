/* Running another program. Each `argv` ends with NULL, and its first word is sought in $PATH. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/time_range.h"

bool child_is_installed(const char *program);
/* False when the kernel refuses to load the program. None of its code is run. */
bool child_can_start(const char *program, struct error *err);

/* Whether it ran and succeeded. What it prints, on either stream, is appended to `said`. */
bool child_capture(const char *const *argv, struct buffer *said);

/* The monotonic clock that time limits go by, in nanoseconds. */
uint64_t child_clock(void);

enum child_end { CHILD_FINISHED, CHILD_TIMED_OUT, CHILD_INTERRUPTED };

struct child_result {
	enum child_end end;
	int status; /* as a shell gives it: 128 plus the number of a fatal signal */
	/* On the monotonic clock: when its start mark was seen and when it was told to end. */
	struct time_range watched;
	size_t survivors; /* processes that it left running */
};

struct child_watch {
	/* The time limit counts from when this file appears. */
	const char *start_mark;
	uint64_t limit; /* nanoseconds, or 0 for none */
	/* A file for both its output streams, and then it has no input; or NULL. */
	const char *log;
	bool ends_survivors;
};

/*
 * Runs perf, or another program that passes the end on to its children. It is sent SIGINT when this
 * process is interrupted or told to end, and at the time limit. What it started is killed at a
 * second interruption, or if it outlives the limit by two seconds.
 */
bool child_supervise(const char *const *argv, const struct child_watch *watch,
		     struct child_result *result, struct error *err);
