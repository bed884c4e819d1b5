/* Makes the reports of a batch on one recording, or on the sum of several. */
#pragma once

#include "cli/commands/batch/batch_folder.h"
#include "cli/commands/batch/batch_job.h"

/* All is borrowed. */
struct batch_run {
	const char *batch_file;
	const struct batch_job *jobs;
	size_t job_count;
	struct context *context;
	bool is_quiet;
	string_list recordings;
	struct batch_folder *folder;
	struct batch_part *part; /* gets the results; has only its name so far */
};

/* Prints its errors and warnings. A `failure` that is not NULL is that of every report. */
enum exit_code batch_run(const struct batch_run *run, const struct error *failure);
