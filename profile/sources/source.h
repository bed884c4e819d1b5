/* A kind of file that profiles are read from. */
#pragma once

#include "ingest/input.h"
#include "profile/profile.h"

struct source_kind {
	bool (*recognizes)(const uint8_t *head, size_t size);
	/* Takes over the input, which is the file at `file`. The result is one allocation. */
	struct profile *(*open)(struct input *input, const char *file,
				const struct context *context, struct error *err);
};
