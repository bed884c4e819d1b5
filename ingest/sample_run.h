/* The scanner's hot loop, which passes over samples that need only be counted and timed. */
#pragma once

#include "base/time_range.h"
#include "ingest/events.h"
#include "ingest/record_stream.h"

/* What the samples of a run have in common. */
struct sample_run_limits {
	const struct events *events;
	uint64_t id; /* as from events_id_of_sample */
	size_t time_offset;
	struct time_range times;
	uint64_t start_before; /* a position in the stream */
};

struct sample_run {
	uint64_t count;
	size_t size;
	struct time_range times;
	bool has_kernel_sample;
};

/* Takes samples from the bytes that the stream has at hand, up to the first record of another sort.
 */
struct sample_run sample_run_take(struct record_stream *stream, struct sample_run_limits limits);
