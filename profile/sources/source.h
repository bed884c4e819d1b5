/* A kind of file that profiles are read from. */
#pragma once

#include "ingest/input.h"
#include "profile/profile.h"

/* Who wrote a file, which decides whether an output may replace it. */
enum profile_origin {
	ORIGIN_OTHER,	 /* no profile, or text or an export that can be made again */
	ORIGIN_RECORDER, /* perf, simpleperf or another profiler */
	ORIGIN_SNAPSHOT,
};

struct source_kind {
	bool (*recognizes)(const uint8_t *head, size_t size);
	/* Takes over the input, which is the file at `file`. The result is one allocation. */
	struct profile *(*open)(struct input *input, const char *file,
				const struct context *context, struct error *err);
};
