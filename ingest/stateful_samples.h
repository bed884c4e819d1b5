/*
 * The scanner's slow path: samples that depend on other records, which a worker cannot decode
 * alone: waits, counter deltas, deferred call chains and ids that are announced late.
 */
#pragma once

#include "ingest/timeline.h"

/* Start with { .timeline = timeline }. */
struct stateful_samples {
	struct timeline *timeline;
	struct map counter_totals;
	/* Ids that simpleperf announced after the workers' table was made, to event index + 1. */
	struct map late_ids;
};

void stateful_samples_deinit(struct stateful_samples *stateful);

/* Whether any sample of this recording with a listed event needs the slow path. */
bool stateful_samples_expected(const struct events *events);

/* Counts the sample under its event or events. `event` is NULL for an id that is not listed. */
void stateful_samples_add(struct stateful_samples *stateful, const struct record *record,
			  const struct event *event, uint64_t version, uint64_t *samples_by_event);

/* For SWITCH, SWITCH_CPU_WIDE, CALLCHAIN_DEFERRED and EVENT_ID. */
void stateful_samples_note(struct stateful_samples *stateful, const struct record *record);
/* For THREAD_MAP, which may come before the events do. */
void stateful_samples_list_threads(struct stateful_samples *stateful, const struct record *record);
