/*
 * Sorts side-band records by time, and applies them to the process model and the sample joiner.
 *
 * perf writes one CPU's buffer after another, and marks the end of each round. If M(n) is the
 * latest time before marker n, all that is promised is that nothing after marker n+1 is older:
 *
 *	... M(n) ... | marker n | ... | marker n+1 | no time below M(n)
 *
 * So each marker seals the time that was latest at the one before. With no markers, only the end
 * of the file seals anything. A file that is read by position needs no sorting.
 */
#pragma once

#include "ingest/header.h"
#include "ingest/processes.h"
#include "ingest/record_queue.h"
#include "ingest/sample_joiner.h"

enum pending_kind {
	PENDING_CHANGE,
	PENDING_SAMPLE,
	PENDING_THREAD_EVENT,
	PENDING_CHAIN,
	PENDING_SCHEDULER_SAMPLE
};

struct pending_chain {
	int32_t tid;
	uint64_t cookie;
	struct words addresses; /* on the heap, and taken over */
};

/* A record that waits until all earlier ones have been read. */
struct pending_record {
	enum pending_kind kind;
	union {

		struct process_change change;
		struct held_sample *sample; /* taken over */
		struct pending_chain chain;
	};
};

struct timeline {
	struct header *header;
	struct processes *processes;
	struct sample_joiner joiner;
	struct record_queue queue;

	uint64_t latest;	    /* the largest time so far */
	uint64_t latest_last_round; /* 0 before the first marker */
	uint64_t open_from;	    /* no more records are taken for a version below this */
	uint64_t sealed_below;	    /* and those below this have been applied, too */
	bool saw_late_record;
};

/* The version of a record with this time. A late record gets the lowest unsealed version. */
static inline uint64_t timeline_stamp(struct timeline *timeline, uint64_t time)
{
	if (!timeline->header->orders_by_time)
		return timeline->header->counts.sample_records;
	if (time < TIME_MADE_UP)
		timeline->latest = MAX(timeline->latest, time);
	/* Not late: time 0, which synthesized records have, and a tie with the sealed time. */
	if (time + 1 < timeline->open_from && time) {
		timeline->saw_late_record = true;
		timeline->header->counts.late_records++;
	}
	return MAX(time, timeline->open_from);
}

void timeline_add(struct timeline *timeline, uint64_t version,
		  const struct pending_record *pending);
void timeline_add_thread_event(struct timeline *timeline, uint64_t version,
			       const struct thread_event *event);
/* A sample of a switch or a wakeup, which is copied, and decoded when its turn comes. */
void timeline_add_scheduler_sample(struct timeline *timeline, const struct record *record,
				   const struct event *event, struct sample_stamp stamp);
void timeline_end_round(struct timeline *timeline);
/*
 * Applies some of what a round has made final. A round can hold megabytes of waits, which should be
 * handed out as they are made. False if there was nothing to do.
 */
bool timeline_advance(struct timeline *timeline);
/* Seals what can be sealed without a marker. */
void timeline_catch_up(struct timeline *timeline);
/* Applies all that is left, and frees the timeline's memory. */
void timeline_finish(struct timeline *timeline);
