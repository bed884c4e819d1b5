/*
 * The contents of a samples section: samples in time order, a column for each field. A column of
 * zeros is empty, and empty columns at the end may be left out.
 */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/time_range.h"

enum chunk_field {
	FIELD_TIME,
	FIELD_ORDINAL,
	FIELD_SAMPLES,
	FIELD_WEIGHT,
	FIELD_THREAD,
	FIELD_CPU_PLUS_ONE,
	FIELD_EVENT,
	FIELD_TRUNCATION,
	FIELD_STACK,
	/* Format 1 ends here. */
	FIELD_TIME_BLOCK,
	FIELD_SPREAD_LOW,
	FIELD_SPREAD_HIGH,
	FIELD_COUNT,
};

/*
 * The last column holds the details of each sample in turn: these for a wait, and else the fields
 * of its event. They are kept apart so that samples without any cost nothing more.
 */
enum wait_detail {
	DETAIL_STATE,
	DETAIL_GAPS,
	DETAIL_WAKER_THREAD_PLUS_ONE,
	DETAIL_WAKER_CONTEXT,
	DETAIL_WAKER_STACK,
	/* Waits that agree up to here can be added up. */
	DETAIL_AFTER_WAKEUP,
	DETAIL_LONGEST,
	WAIT_DETAIL_COUNT,
};

struct packed_sample {
	uint64_t fields[FIELD_COUNT];
};

/* A zeroed one is empty. */
struct chunk_builder {
	struct buffer columns[FIELD_COUNT];
	struct buffer details;
	struct packed_sample last;

	size_t count;
	struct time_range times; /* once there is a sample; to the end of its waits */
};

void chunk_builder_deinit(struct chunk_builder *builder);
/* No sooner than the last one. */
void chunk_builder_add(struct chunk_builder *builder, const struct packed_sample *sample);
/* For the sample that was added last. */
void chunk_builder_add_details(struct chunk_builder *builder, const uint64_t *details,
			       size_t count);
/* Appends the chunk, and leaves the builder empty. */
void chunk_builder_finish(struct chunk_builder *builder, struct buffer *contents);

struct chunk_reader {
	struct cursor columns[FIELD_COUNT];
	struct cursor details;
	uint32_t used_columns; /* a bit for each whose numbers are not all alike */
	struct packed_sample sample;
	bool failed;
};

/* Borrows the contents. */
void chunk_reader_init(struct chunk_reader *reader, const struct buffer *contents);
/* Before the first sample. Leaves the field 0, which saves decoding it. */
static inline void chunk_reader_skip(struct chunk_reader *reader, enum chunk_field field)
{
	reader->used_columns &= ~(1U << field);
	reader->sample.fields[field] = 0;
}

/* Moves `sample` on. False at the end, and on damage, which sets `failed`. */
bool chunk_reader_next(struct chunk_reader *reader);
/* Once for each sample that has any. Zeros if the column is empty. False on damage. */
bool chunk_reader_details(struct chunk_reader *reader, uint64_t *details, size_t count);
