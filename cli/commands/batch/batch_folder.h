/* The files of a batch: all right inside one folder, and distinct on any file system. */
#pragma once

#include "base/interner.h"
#include "cli/command.h"
#include "cli/output.h"

#define BATCH_MANIFEST "manifest.txt"
#define BATCH_SUMMARY_CSV "summary.csv"
#define BATCH_SUMMARY_MARKDOWN "summary.md"

/* Start with { path, inputs }, which are borrowed. */
struct batch_folder {
	const char *path;
	string_list inputs;    /* files that no output may replace */
	struct interner taken; /* file names in lower case */
	ARRAY(size_t) takers;  /* by their ids: the line of the batch file */
	struct arena arena;
};

void batch_folder_deinit(struct batch_folder *folder);

/* The path for a report of this name, or for its own -o. It is the folder's. NULL on failure. */
const char *batch_folder_claim(struct batch_folder *folder, const char *name, size_t line,
			       const struct invocation *invocation, struct error *err);
/* Of the manifest or a summary. It is the folder's. */
const char *batch_folder_path(struct batch_folder *folder, const char *file_name);
/* Refuses to replace an input. */
bool batch_folder_open(const struct batch_folder *folder, const char *path, struct output *output,
		       struct error *err);
