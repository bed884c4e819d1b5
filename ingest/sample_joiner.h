/*
 * Joins samples with the later records that complete them: a wait with its end, and a sample with
 * its deferred user call chain. Samples and records must come in version order.
 */
#pragma once

#include "base/map.h"
#include "ingest/block_builder.h"
#include "ingest/raw_sample.h"

/* A copy of a sample, on its way to a joined block. */
struct held_sample {
	struct joined_sample joined;
	uint64_t time;
	int32_t tid;
	bool is_open_wait;
	bool awaits_chain;
	uint64_t cookie;
	struct held_sample *next;
	uint8_t record[];
};

struct held_sample *held_sample_create(const struct record *record,
				       const struct raw_sample *sample);

/* Start with { .builder = builder }. */
struct sample_joiner {
	struct block_builder *builder;
	struct map thread_index; /* by tid, plus one */
	ARRAY(struct joiner_thread) threads;
	uint64_t waits;
};

struct joiner_thread {
	struct held_sample *wait;
	struct held_sample *awaiting_chain; /* a list; all share one cookie */
};

/* Emits deferred samples without their user part, and drops the waits that never ended. */
void sample_joiner_finish(struct sample_joiner *joiner);

/* Takes over the sample. */
void sample_joiner_add(struct sample_joiner *joiner, struct held_sample *sample);
/* Ends the thread's wait, if it has one. The wait's version is raised to at least `version`. */
void sample_joiner_wake(struct sample_joiner *joiner, int32_t tid, uint64_t time, uint64_t version);
void sample_joiner_add_chain(struct sample_joiner *joiner, int32_t tid, uint64_t cookie,
			     struct words chain);
/* The tid now belongs to a new thread, so the old one's last switch starts no wait. */
void sample_joiner_forget(struct sample_joiner *joiner, int32_t tid);
