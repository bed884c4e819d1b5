/* Records a base and a head in pairs, until the rules are settled. */
#pragma once

#include "reports/gate/pair_options.h"
#include "reports/gate/verdicts.h"

/* Where the recording tells of itself. Each may be NULL. */
struct pair_outlets {
	void (*show_progress)(const char *line); /* an empty line ends it */
	void (*show_notice)(const char *line);
	void (*show_output)(const char *lines); /* the last of a command that has failed */
	FILE *kept[SIDE_COUNT];			/* each gets a snapshot of its side */
};

/* All is borrowed. */
struct pair_job {
	const struct request *request;
	const struct context *context;
	const struct pair_options *options;
	struct pair_outlets outlets;
	struct comparison *comparison;
	const struct gate_rules *rules;
};

/* Adds the runs to the comparison, and leaves the last judgement in `gate`, which starts zeroed. */
bool pairs_record(const struct pair_job *job, struct gate *gate, struct error *err);
