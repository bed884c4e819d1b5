/* What to record, and the `perf record` command line that does so. */
#pragma once

#include "base/array.h"
#include "record/process_tree.h"

/* In the order of the privileges that they need, most first. */
enum wait_source {
	WAITS_FROM_TRACEPOINTS,	   /* with stacks, states and wakers */
	WAITS_FROM_SWITCH_SAMPLES, /* with stacks */
	WAITS_FROM_SWITCH_RECORDS, /* times alone */
};

/* The lists are borrowed. */
struct perf_plan {
	unsigned frequency;
	string_list events; /* each as `perf record -e` takes it; none for cpu-clock */
	pid_list pids;	    /* none to record the workload */
	bool uses_frame_pointers;
	bool records_waits;
	bool skips_bpf; /* BPF programs go unnamed, and perf ends up to a second sooner */
	/* Set by perf_plan_settle. */
	bool is_user_only;
	bool is_plain; /* without the options that an old perf refuses */
	enum wait_source waits;
	unsigned buffer_kib; /* on each CPU */
};

unsigned perf_plan_wanted_buffer(const struct perf_plan *plan, unsigned cpus);
/* False when they are as small as is of use. */
bool perf_plan_halve_buffers(struct perf_plan *plan);

/* It owns its words, which end with NULL. */
struct perf_command {
	string_list words;
};

/* The workload may be empty. */
struct perf_command perf_command_for_run(const struct perf_plan *plan, const char *output,
					 const string_list *workload);
/* Records a moment, and says why if it cannot. */
struct perf_command perf_command_for_probe(const struct perf_plan *plan, const char *output);
void perf_command_deinit(struct perf_command *command);
