/* Samples by thread, in order of time. */
#pragma once

#include "reports/shared/stack_report.h"

struct track {
	ARRAY(uint32_t) origins; /* never none */
	struct timed_sample last;
	struct task_id pid;
	struct task_id tid;
	const char *name; /* its last */
	uint64_t weight;
};

/* The heaviest first. */
typedef ARRAY(struct track) track_list;

track_list tracks_list(const struct stack_report *source);
void tracks_free(track_list *tracks);

static inline struct spool_reader track_open(const struct track *track,
					     const struct stack_report *source)
{
	return spool_reader_open(source->samples, track->origins.items, track->origins.count);
}
