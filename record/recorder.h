/* One run of perf, from a settled plan to a finished recording. */
#pragma once

#include "record/child.h"
#include "record/perf_command.h"

/* All is borrowed. */
struct recorder_job {
	const char *output;
	string_list workload; /* may be empty if the plan has pids */
	uint64_t duration;    /* nanoseconds, or 0 for as long as it takes */
	bool ends_survivors;  /* the processes that the workload leaves running */
	const char *log; /* takes the workload's output; NULL leaves it this process's streams */
};

struct recorder_result {
	struct child_result child; /* perf ends as its workload did */
	struct perf_command command;
};

/*
 * Records the plan's processes with the descendants that they have now, or else the workload. The
 * plan is settled again if perf does not start. A failure leaves no file. The caller frees the
 * result's command in either case.
 */
bool recorder_run(struct perf_plan *plan, const struct recorder_job *job,
		  struct recorder_result *result, struct error *err);
