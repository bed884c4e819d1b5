/*
 * A folder that a batch writes to. Its manifest lists the batch's files at all times, so the next
 * batch removes those, and touches no others.
 */
#pragma once

#include "base/interner.h"
#include "cli/output.h"
#include "reports/batch/batch_result.h"

/* Start with { path, inputs }, which are borrowed. */
struct batch_folder {
	const char *path;
	const string_list *inputs; /* files that are never removed or replaced */
	struct interner own;	   /* the names that are the batch's to write */
	struct interner written;
	struct arena arena;
};

void batch_folder_deinit(struct batch_folder *folder);

/*
 * Makes the folder, removes what an earlier batch wrote, and reserves those of the names that are
 * then free. That of a subfolder ends in a slash.
 */
bool batch_folder_begin(struct batch_folder *folder, const char *command_line,
			const string_list *names, struct error *err);

/* It is the folder's. */
const char *batch_folder_path(struct batch_folder *folder, const char *name);

/* Lazily. Fails if the name could not be reserved. */
bool batch_folder_open(struct batch_folder *folder, const char *name, bool is_for_snapshot,
		       struct output *output, struct error *err);
bool batch_folder_commit(struct batch_folder *folder, const char *name, struct output *output,
			 struct error *err);

/* Writes the final manifest. */
bool batch_folder_end(struct batch_folder *folder, const struct batch_result *result,
		      struct error *err);
