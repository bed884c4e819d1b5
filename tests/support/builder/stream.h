/* One output file, whose records may pass through a zstd stream that is never finished. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <zstd.h>

#include "base/buffer.h"

struct stream_settings {
	bool big_endian;
	uint32_t compressed_type; /* 0, 81 or 83 */
	size_t block;		  /* input bytes between flushes of the compressor */
	size_t slice;		  /* compressed bytes in a record, at most */
};

struct stream {
	struct stream_settings settings;
	FILE *file;
	ZSTD_CCtx *compressor;
	struct buffer pending; /* not compressed yet */
};

/* The mode is fopen's. */
void stream_open(struct stream *stream, const char *path, const char *mode,
		 struct stream_settings settings);
void stream_close(struct stream *stream);

/* Compresses the data if the settings say so. */
void stream_write(struct stream *stream, const struct buffer *data);

/* These first flush the compressor. */
void stream_write_plain(struct stream *stream, const struct buffer *data);
void stream_skip(struct stream *stream, uint64_t size);
void stream_seek(struct stream *stream, uint64_t offset);
uint64_t stream_offset(struct stream *stream);
