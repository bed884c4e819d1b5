/* Writes a snapshot as its samples come. Memory follows the distinct stacks. Not thread-safe. */
#pragma once

#include "profile/sources/snapshot/chunk.h"
#include "profile/sources/snapshot/names.h"
#include "profile/sources/snapshot/section.h"
#include "profile/sources/snapshot/summary.h"

struct snapshot_writer {
	FILE *out;
	bool keeps_times;
	bool has_overflowed;
	struct names_builder names;
	struct chunk_builder chunk;
	struct interner total_keys; /* without times, the samples are added up here */
	ARRAY(struct packed_sample) totals;
};

/* Writes the header. Write errors are left in the FILE. */
void snapshot_writer_init(struct snapshot_writer *writer, FILE *out,
			  const struct frame_table *frames, bool keeps_times);
void snapshot_writer_deinit(struct snapshot_writer *writer);

/* Must come before the samples of any event that is new in it, for a file that gets cut off. */
void snapshot_writer_summarize(struct snapshot_writer *writer, const struct summary *summary);
/* Best in time order. `event` is an index among the summary's. */
void snapshot_writer_add(struct snapshot_writer *writer, const struct sample *sample);
bool snapshot_writer_finish(struct snapshot_writer *writer, const struct summary *summary,
			    struct error *err);
