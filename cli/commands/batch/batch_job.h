/* One line of a batch, on its way from words to a file. */
#pragma once

#include "cli/commands/batch/batch_file.h"
#include "cli/commands/batch/batch_folder.h"

/* Start with { line }. It must stay in place, as its output does. */
struct batch_job {
	const struct batch_line *line;
	string_list argv; /* the batch's options, then its own */
	struct arena arena;
	struct invocation invocation;
	struct report *report;
	struct output output;
	bool failed;
	struct error error;
};

/* Creates the report. `batch` gives the recordings and the default options. */
void batch_job_prepare(struct batch_job *job, const struct invocation *batch,
		       struct batch_folder *folder);
/* Once all are prepared, so that the folder knows their inputs. False if the job has failed. */
bool batch_job_open(struct batch_job *job, const struct batch_folder *folder);
/* After the reading: prints the report, and puts its file in place. */
bool batch_job_finish(struct batch_job *job);
void batch_job_deinit(struct batch_job *job);
