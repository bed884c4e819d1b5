/* The options of a gate that records its own runs. */
#pragma once

#include "record/perf_command.h"
#include "reports/comparison/comparison.h"

struct pair_options {
	const char *commands[SIDE_COUNT]; /* NULL for a gate on recordings */
	size_t max_runs;		  /* a side */
	uint64_t max_time;		  /* nanoseconds */
	struct perf_plan plan;		  /* not settled */
	bool has_fixed_frequency;
};

/* Deinit also after a failure. */
bool pair_options_read(struct pair_options *options, const struct request *request,
		       struct error *err);
void pair_options_deinit(struct pair_options *options);
