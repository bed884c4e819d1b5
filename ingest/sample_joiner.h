/*
 * Joins samples with the later records that complete them: a wait with its end, and a sample with
 * its deferred user call chain. Samples and records must come in version order.
 */
#pragma once

#include "base/map.h"
#include "ingest/block_builder.h"
#include "ingest/header.h"
#include "ingest/raw_sample.h"
#include "ingest/wait_tracker.h"

/* A copy of a sample, on its way to a joined block. */
struct held_sample {
	struct joined_sample joined;
	uint64_t time;
	int32_t tid;
	struct joined_wait *wait; /* or NULL; followed by the record of its waker */
	bool awaits_chain;
	uint64_t cookie;
	struct held_sample *next;
	uint8_t record[];
};

struct held_sample *held_sample_create(const struct record *record,
				       const struct raw_sample *sample);

struct sample_joiner {
	struct block_builder *builder;
	const struct header *header;
	struct wait_tracker tracker;
	uint64_t version;	 /* of the last event that the tracker was given */
	struct map thread_index; /* by tid, plus one */
	ARRAY(struct held_sample *) awaiting_chain; /* a list for each thread, with one cookie */
	uint64_t waits;
};

void sample_joiner_init(struct sample_joiner *joiner, struct block_builder *builder,
			const struct header *header);
/* Emits the waits that never ended, and deferred samples without their user part. */
void sample_joiner_finish(struct sample_joiner *joiner);

/* Takes over the sample. */
void sample_joiner_add(struct sample_joiner *joiner, struct held_sample *sample);
/* The event's sample, if it has one, is a struct held_sample. */
void sample_joiner_track(struct sample_joiner *joiner, const struct thread_event *event,
			 uint64_t version);
/* Takes over a sample that is a whole wait by itself. */
void sample_joiner_add_wait(struct sample_joiner *joiner, const struct tracked_wait *found);
void sample_joiner_add_chain(struct sample_joiner *joiner, int32_t tid, uint64_t cookie,
			     struct words chain);

/* The lowest version that anything it holds will be emitted with. Takes time for each thread. */
uint64_t sample_joiner_oldest_version(const struct sample_joiner *joiner);
