/* One line of a batch, understood. It makes a report for each set of recordings. */
#pragma once

#include "cli/commands/batch/batch_file.h"
#include "cli/commands/batch/batch_names.h"

/* Start with { line }. */
struct batch_job {
	const struct batch_line *line;
	const char *command_line; /* as the manifest shows it */
	string_list argv;	  /* the batch's options, then its own */
	struct invocation invocation;
	const char *file; /* its name in the folder; NULL if the line is faulty */
	struct error fault;
	struct arena arena;
};

/* `batch` gives the recordings and the default options. False if the line is faulty. */
bool batch_job_prepare(struct batch_job *job, const struct invocation *batch,
		       struct batch_names *names);
void batch_job_deinit(struct batch_job *job);

/* The report borrows the invocation and the path. Deinit the invocation also after a failure. */
struct report *batch_job_create_report(const struct batch_job *job, const string_list *recordings,
				       const char *path, struct invocation *invocation,
				       struct error *err);
