/* Writes a snapshot as its samples come. Memory follows the distinct stacks. Not thread-safe. */
#pragma once

#include "profile/sample_queue.h"
#include "profile/sources/snapshot/chunk.h"
#include "profile/sources/snapshot/names_builder.h"
#include "profile/sources/snapshot/section.h"
#include "profile/sources/snapshot/summary.h"

struct packed_total {
	struct packed_sample row;
	__uint128_t squares;
};

/* Samples that any thread has made ready for the writer. A zeroed one is empty. */
struct snapshot_batch {
	struct sample_queue queue;
	ARRAY(struct stack_digest) digests; /* by sample */
};

void snapshot_batch_deinit(struct snapshot_batch *batch);
void snapshot_batch_add(struct snapshot_batch *batch, const struct sample *sample,
			const struct profile_event *event);

struct snapshot_writer {
	FILE *out;
	struct section_packer packer;
	bool keeps_times; /* in the current run */
	bool has_overflowed;
	struct names_builder names;
	struct chunk_builder chunk;
	struct interner total_keys; /* without times, the samples are added up here */
	ARRAY(struct packed_total) totals;
	ARRAY(uint64_t) total_details;
	struct map details_by_total; /* where those of a total start, plus one */
	const struct summary *run;
};

/* Writes the header. Write errors are left in the FILE. */
void snapshot_writer_init(struct snapshot_writer *writer, FILE *out,
			  const struct frame_table *frames);
void snapshot_writer_deinit(struct snapshot_writer *writer);

/* The summary is borrowed. It may be provisional, for a reader of a file that gets cut off. */
void snapshot_writer_begin_run(struct snapshot_writer *writer, const struct summary *summary);
/* In time order. Empties the batch. */
void snapshot_writer_add(struct snapshot_writer *writer, struct snapshot_batch *batch);
void snapshot_writer_end_run(struct snapshot_writer *writer, const struct summary *summary);
bool snapshot_writer_finish(struct snapshot_writer *writer, struct error *err);
