/* Samples by thread, in order of time. */
#pragma once

#include "reports/shared/stack_report.h"

struct track {
	timed_samples samples; /* never none */
	int32_t pid;
	int32_t tid;
	const char *name; /* its last */
	uint64_t weight;
};

/* The heaviest first. */
typedef ARRAY(struct track) track_list;

/* Takes the samples out of  the report. */
track_list tracks_take(struct stack_report *source);
void tracks_free(track_list *tracks);
