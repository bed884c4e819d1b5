/* Where a result goes. A file appears whole or not at all, however the program ends. */
#pragma once

#include <stdio.h>

#include "cli/destination.h"
#include "cli/draft.h"

/* Must stay in place while it is open. `{ .file = stdout }` is one that can be committed. */
struct output {
	FILE *file;
	const char *path; /* as given; NULL for standard output */
	struct destination destination;
	bool is_replaced; /* through the draft; else it is written in place */
	struct draft draft;
	int fd;		 /* when it is written in place */
	int write_errno; /* of the first write that failed, which may be long past */
};

/* The path is borrowed. */
bool output_open(struct output *output, const char *path, struct error *err);
/* Takes no descriptor until the first write, so a path that is unfit fails only the commit. */
void output_open_lazily(struct output *output, const char *path);
/* Closes it, and fails if anything could not be written. */
bool output_commit(struct output *output, struct error *err);
/* Closes it and leaves an older file as it was. Does nothing to one that is zeroed or closed. */
void output_abandon(struct output *output);

static inline bool output_is_standard(const struct output *output)
{
	return output->file && !output->path;
}

/* Adds what `print` writes to the end of a file: all of it, or nothing. */
bool output_append(const char *path, void (*print)(void *state, FILE *out), void *state,
		   struct error *err);
