/* The `perf record` command line: the best one that this perf and this kernel accept. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* Strings are borrowed. */
struct perf_plan {
	const char *frequency;
	const char *pid; /* or NULL */
	bool uses_frame_pointers;
	/* Set by perf_plan_settle. */
	bool is_user_only;
	bool is_plain; /* without the options that an old perf or a low memory limit refuses */
};

/* "perf version 6.1", which the caller frees. NULL, with the remedy, without a perf that runs. */
char *perf_version(struct error *err);

/* Tries short recordings into the file `scratch`, and removes it. The error explains a refusal. */
bool perf_plan_settle(struct perf_plan *plan, const char *scratch, struct error *err);

/* Ends with NULL. The workload may be empty. The caller frees the array. */
string_list perf_plan_command(const struct perf_plan *plan, const char *output,
			      const string_list *workload);
