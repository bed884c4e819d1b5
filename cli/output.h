/* Where a result goes. A file appears whole or not at all, however the program ends. */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"

/* Must stay in place while it is open. For the main thread only. */
struct output {
	FILE *file;
	const char *path; /* as given; NULL for standard output */
	char *target;	  /* that the draft will replace; NULL when writing in place */
	char *draft;
	struct output *_Atomic next_draft;
};

/* Fails if the path is one of the inputs, or the recording inside one that is a folder. */
bool output_spares(const char *path, const string_list *inputs, struct error *err);

/* NULL, "-" or /dev/stdout. */
bool output_is_standard(const char *path);

/* Where a path leads, through any symbolic links, in one spelling. The caller frees it. */
char *output_target(const char *path);

/* The path is borrowed. */
bool output_open(struct output *output, const char *path, struct error *err);
/* Closes it, and fails if anything could not be written. */
bool output_commit(struct output *output, struct error *err);
/* Closes it and leaves an older file as it was. Does nothing to one that is zeroed or closed. */
void output_abandon(struct output *output);

/* Safe in a signal handler. */
void output_remove_drafts(void);
