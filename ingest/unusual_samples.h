/* The scanner's slow path: samples that a worker cannot make sense of by itself. */
#pragma once

#include "ingest/timeline.h"

/* Start with { .timeline = timeline }. */
struct unusual_samples {
	struct timeline *timeline;
	struct map counter_totals;
	/* Ids that simpleperf announced after the workers' table was made, to event index + 1. */
	struct map late_ids;
};

void unusual_samples_deinit(struct unusual_samples *unusual);

/* Whether any sample of this recording with a listed event has to come this way. */
bool unusual_samples_expected(const struct events *events);

/* Counts the sample under its event or events. `event` is NULL for an id that is not listed. */
void unusual_samples_add(struct unusual_samples *unusual, const struct record *record,
			 const struct event *event, uint64_t version, uint64_t *samples_by_event);

/* For SWITCH, SWITCH_CPU_WIDE, CALLCHAIN_DEFERRED and EVENT_ID. */
void unusual_samples_note(struct unusual_samples *unusual, const struct record *record);
