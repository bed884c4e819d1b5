/* Batch files, as docs/batch.md describes them: a named command on each line. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/warnings.h"

enum { BATCH_LINES_MAX = 1000 };

struct batch_line {
	size_t number;
	const char *name;
	string_list words; /* the command in lower case, and its arguments */
	const char *fault; /* why the line cannot be understood; else NULL, and there are words */
};

struct batch_file {
	const char *path;
	ARRAY(struct batch_line) lines; /* at least one */
	struct arena arena;
};

/* A faulty line does not fail the load. Borrows the path. Deinit it also after a failure. */
bool batch_file_load(struct batch_file *file, const char *path, struct warnings *warnings,
		     struct error *err);
void batch_file_deinit(struct batch_file *file);

/* A copy with ASCII letters in lower case. The caller frees it. */
char *batch_lower_case(const char *text, size_t length);
