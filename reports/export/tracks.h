/* Samples by thread, in order of time. */
#pragma once

#include "reports/shared/stack_report.h"

struct track {
	timed_samples samples; /* never none */
	struct task_id pid;
	struct task_id tid;
	const char *name; /* its last */
	uint64_t weight;
};

/* The heaviest first. */
typedef ARRAY(struct track) track_list;

/* Takes the samples out of  the report. */
track_list tracks_take(struct stack_report *source);
void tracks_free(track_list *tracks);
