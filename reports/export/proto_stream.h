/* Writes a gzipped protocol buffer message of any size, a field at a time. */
#pragma once

#include <stdio.h>
#include <zlib.h>

#include "base/buffer.h"

/* A zero is left out, since readers assume it. */
void proto_put_number(struct buffer *message, unsigned field, uint64_t value);
/* Also for text, a packed list or a message. Empties `contents`. */
void proto_put_bytes(struct buffer *message, unsigned field, struct buffer *contents);

/* Must stay in place. */
struct proto_stream {
	struct buffer message; /* the fields that are yet to be written */
	FILE *out;
	z_stream gzip;
};

void proto_stream_begin(struct proto_stream *stream, FILE *out);
/* Writes the fields so far, if they are many. */
void proto_stream_advance(struct proto_stream *stream);
void proto_stream_end(struct proto_stream *stream);
