#include "tests/support/builder/stream.h"

#include <errno.h>
#include <string.h>

#include "base/numbers.h"
#include "tests/support/builder/bytes.h"
#include "tests/support/builder/line.h"

enum { RECORD_COMPRESSED2 = 83 };

static void write_out(struct stream *stream, const struct buffer *data)
{
	if (data->size && fwrite(data->data, data->size, 1, stream->file) != 1)
		die(NULL, "cannot write: %s", strerror(errno));
}

static void write_slice(struct stream *stream, const void *slice, size_t size)
{
	AUTO_BYTES struct bytes record = { .big_endian = stream->settings.big_endian };
	bool counted = stream->settings.compressed_type == RECORD_COMPRESSED2;

	put_header(&record, stream->settings.compressed_type, 0,
		   counted ? 8 + roundup(size, 8) : size);
	if (counted)
		put_u64(&record, size);
	buffer_append(&record.buffer, slice, size);
	if (counted)
		put_padding(&record, 8);
	write_out(stream, &record.buffer);
}

static void flush_compressor(struct stream *stream)
{
	if (!stream->pending.size)
		return;
	AUTO_FREE char *slice = mem_alloc(stream->settings.slice);
	ZSTD_inBuffer in = { stream->pending.data, stream->pending.size, 0 };
	size_t left;
	do {
		ZSTD_outBuffer out = { slice, stream->settings.slice, 0 };
		left = ZSTD_compressStream2(stream->compressor, &out, &in, ZSTD_e_flush);
		if (ZSTD_isError(left))
			die(NULL, "zstd: %s", ZSTD_getErrorName(left));
		write_slice(stream, slice, out.pos);
	} while (left || in.pos < in.size);
	stream->pending.size = 0;
}

void stream_open(struct stream *stream, const char *path, const char *mode,
		 struct stream_settings settings)
{
	*stream = (struct stream){ .settings = settings, .file = fopen(path, mode) };
	if (!stream->file)
		die(NULL, "%s: %s", path, strerror(errno));
	if (settings.compressed_type)
		stream->compressor = ZSTD_createCCtx();
}

void stream_close(struct stream *stream)
{
	flush_compressor(stream);
	if (fclose(stream->file) != 0)
		die(NULL, "cannot write: %s", strerror(errno));
	ZSTD_freeCCtx(stream->compressor);
	buffer_deinit(&stream->pending);
}

void stream_write(struct stream *stream, const struct buffer *data)
{
	if (!stream->compressor) {
		write_out(stream, data);
		return;
	}
	for (size_t done = 0; done < data->size;) {
		size_t part = MIN(data->size - done, stream->settings.block - stream->pending.size);
		buffer_append(&stream->pending, data->data + done, part);
		done += part;
		if (stream->pending.size == stream->settings.block)
			flush_compressor(stream);
	}
}

void stream_write_plain(struct stream *stream, const struct buffer *data)
{
	flush_compressor(stream);
	write_out(stream, data);
}

void stream_skip(struct stream *stream, uint64_t size)
{
	stream_seek(stream, stream_offset(stream) + size);
}

void stream_seek(struct stream *stream, uint64_t offset)
{
	flush_compressor(stream);
	if (fseeko(stream->file, (off_t)offset, SEEK_SET) != 0)
		die(NULL, "cannot seek: %s", strerror(errno));
}

uint64_t stream_offset(struct stream *stream)
{
	flush_compressor(stream);
	return (uint64_t)ftello(stream->file);
}
