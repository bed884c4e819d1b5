/* One worker of a pass over a recording: it resolves raw samples, and hands them to the pass. */
#pragma once

#include "ingest/block_reader.h"
#include "profile/sources/recording_pass.h"
#include "symbolize/resolver.h"

struct block_worker {
	struct recording_reading *reading;
	struct pass *pass;
	struct code_tables *tables;
	unsigned index;
	void *state;		   /* the pass's; made with the resolver, at the first sample */
	struct resolver *resolver; /* NULL until then */
	struct block_reader reader;

	struct sample sample; /* reused, since clearing one takes longer than filling it */
	const struct event *wanted_event; /* of which the pass wants every sample; or NULL */
	uint64_t fields[EVENT_FIELDS_LIMIT];
	struct stack_sites sites;
	uint32_t no_stack_mark;
	struct resolved_stack no_stack;
	ARRAY(uint32_t) wait_frames;
	ARRAY(uint64_t) wait_addresses;
};

typedef ARRAY(struct block_position) block_positions;

void block_worker_init(struct block_worker *worker, struct recording_reading *reading,
		       struct pass *pass, struct code_tables *tables, unsigned index);
void block_worker_deinit(struct block_worker *worker);

void block_worker_deliver(struct block_worker *worker, const struct raw_sample *raw);
/* With a list, a sample that was taken in the kernel is put there rather than delivered. */
bool block_worker_read(struct block_worker *worker, const struct block *block,
		       block_positions *in_kernel, struct error *err);
bool block_worker_read_at(struct block_worker *worker, const struct block *block,
			  const block_positions *positions, struct error *err);
