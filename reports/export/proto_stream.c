#include "reports/export/proto_stream.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_TYPE_BITS = 3 };
enum { CHUNK_SIZE = 64 << 10, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

void proto_put_number(struct buffer *message, unsigned field, uint64_t value)
{
	if (!value)
		return;
	buffer_put_varint(message, field << WIRE_TYPE_BITS | WIRE_VARINT);
	buffer_put_varint(message, value);
}

void proto_put_bytes(struct buffer *message, unsigned field, struct buffer *contents)
{
	buffer_put_varint(message, field << WIRE_TYPE_BITS | WIRE_BYTES);
	buffer_put_varint(message, contents->size);
	buffer_append(message, buffer_text(contents), contents->size);
	contents->size = 0;
}

void proto_stream_begin(struct proto_stream *stream, FILE *out)
{
	*stream = (struct proto_stream){ .out = out };
	if (deflateInit2(&stream->gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		mem_exhausted();
}

static void compress_message(struct proto_stream *stream, int flush)
{
	z_stream *gzip = &stream->gzip;
	Bytef chunk[CHUNK_SIZE];

	gzip->next_in = (Bytef *)stream->message.data;
	gzip->avail_in = (uInt)stream->message.size;
	do {
		gzip->next_out = chunk;
		gzip->avail_out = sizeof(chunk);
		deflate(gzip, flush);
		fwrite(chunk, 1, sizeof(chunk) - gzip->avail_out, stream->out);
	} while (!gzip->avail_out);
	gzip->next_out = NULL;
	stream->message.size = 0;
}

void proto_stream_advance(struct proto_stream *stream)
{
	if (stream->message.size >= CHUNK_SIZE)
		compress_message(stream, Z_NO_FLUSH);
}

void proto_stream_end(struct proto_stream *stream)
{
	compress_message(stream, Z_FINISH);
	deflateEnd(&stream->gzip);
	buffer_deinit(&stream->message);
}
