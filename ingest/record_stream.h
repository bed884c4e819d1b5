/* Splits part of a file, or a stream, into records. Damage ends it, with a warning. */
#pragma once

#include "base/warnings.h"
#include "ingest/file_window.h"
#include "ingest/input.h"
#include "ingest/record.h"

struct record_stream {
	const uint8_t *next; /* the bytes that are mapped or buffered */
	size_t left;
	uint64_t position; /* of `next`, in the file or stream */
	bool swap;
	bool may_hold_text; /* a saved pipe, into which the recorded program may have printed */
	bool is_sparse;	    /* see file_window_move */
	bool failed;	    /* with the cause in *err */

	int fd; /* of a plain file; -1 for a stream */
	uint64_t end;
	struct file_window window;
	struct input *input;
	struct buffer buffered;

	struct warnings *warnings;
	struct error *err;
};

/* Covers [start, end) of the input, which is borrowed. A stream must be unread. */
void record_stream_init(struct record_stream *stream, struct input *input, uint64_t start,
			uint64_t end, bool swap, struct warnings *warnings, struct error *err);
void record_stream_deinit(struct record_stream *stream);

bool record_stream_next_slowly(struct record_stream *stream, struct record *record);

/* The record's bytes hold until the next call. False at the end, at damage and on failure. */
static inline bool record_stream_next(struct record_stream *stream, struct record *record)
{
	if (stream->left >= RECORD_HEADER_SIZE) {
		*record = record_at(stream->next, stream->swap);
		if (record->type == PERF_RECORD_SAMPLE && record->size >= RECORD_HEADER_SIZE &&
		    record->size <= stream->left) {
			prefetch_past_record(stream->next, record->size);
			stream->next += record->size;
			stream->left -= record->size;
			stream->position += record->size;
			return true;
		}
	}
	return record_stream_next_slowly(stream, record);
}

/* The next bytes, which stay unread and hold until the next call. NULL if there are fewer. */
const uint8_t *record_stream_peek(struct record_stream *stream, size_t size);
/* Passes over bytes that follow a record outside its size. */
void record_stream_skip(struct record_stream *stream, uint64_t size);
