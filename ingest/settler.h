/*
 * Finishes the samples that mean nothing without other records: a wait needs its end, and a
 * deferred sample its user chain. Everything must be given to it in order.
 */
#pragma once

#include "base/map.h"
#include "ingest/block_builder.h"
#include "ingest/raw_sample.h"

/* A copy of a sample, on its way to a settled block. */
struct held_sample {
	struct settled_sample settled;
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
struct settler {
	struct block_builder *builder;
	struct map thread_index; /* by tid, plus one */
	ARRAY(struct unsettled_thread) threads;
	uint64_t waits;
};

struct unsettled_thread {
	struct held_sample *wait;
	struct held_sample *awaiting_chain; /* a list; all share one cookie */
};

/* Lets deferred samples go without a user part, and drops the waits that never ended. */
void settler_finish(struct settler *settler);

/* Takes over the sample. */
void settler_add(struct settler *settler, struct held_sample *sample);
/* The thread is seen to run. A wait that this ends is resolved at no version below `version`. */
void settler_wake(struct settler *settler, int32_t tid, uint64_t time, uint64_t version);
void settler_add_chain(struct settler *settler, int32_t tid, uint64_t cookie, struct words chain);
/* The tid now belongs to a new thread, so the old one's last switch starts no wait. */
void settler_forget(struct settler *settler, int32_t tid);
