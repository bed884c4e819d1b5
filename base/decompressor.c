#include "base/decompressor.h"

#include <lzma.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/numbers.h"

enum { READ_STEP = 128 << 10, GZIP_WINDOW_BITS = MAX_WBITS + 16, XZ_MEMORY_LIMIT = 256 << 20 };

enum codec { CODEC_NONE, CODEC_GZIP, CODEC_XZ, CODEC_ZSTD };
enum step_result { STEP_INSIDE_FRAME, STEP_FRAME_ENDED, STEP_CORRUPT };

struct decompressor {
	enum codec codec;
	z_stream gzip;
	lzma_stream xz;
	ZSTD_DStream *zstd;
	enum step_result state;
	enum compression_damage damage;

	int fd;
	ZSTD_inBuffer in; /* the head, and then each chunk */
	uint8_t chunk[];
};

static enum codec codec_of(const uint8_t *head, size_t size)
{
	struct cursor c = cursor_little_endian(head, size);
	uint32_t magic = cursor_u32(&c);

	if (size >= 2 && memcmp(head, "\x1f\x8b", 2) == 0)
		return CODEC_GZIP;
	if (size >= 5 && memcmp(head, "\3757zXZ", 5) == 0)
		return CODEC_XZ;
	if (magic == ZSTD_MAGICNUMBER ||
	    (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
		return CODEC_ZSTD;
	return CODEC_NONE;
}

const char *compression_name(const uint8_t *head, size_t size)
{
	static const char *const names[] = {
		[CODEC_GZIP] = "gzip", [CODEC_XZ] = "xz", [CODEC_ZSTD] = "zstd"
	};
	return names[codec_of(head, size)];
}

static bool start_codec(struct decompressor *self)
{
	if (self->codec == CODEC_GZIP)
		return inflateInit2(&self->gzip, GZIP_WINDOW_BITS) == Z_OK;
	if (self->codec == CODEC_XZ)
		return lzma_stream_decoder(&self->xz, XZ_MEMORY_LIMIT, LZMA_CONCATENATED) ==
		       LZMA_OK;
	self->zstd = ZSTD_createDStream();
	return self->zstd != NULL;
}

struct decompressor *decompressor_create(const uint8_t *head, size_t size, int fd)
{
	enum codec codec = codec_of(head, size);
	if (!codec)
		return NULL;

	struct decompressor *self = mem_alloc(sizeof(*self) + (fd < 0 ? 0 : READ_STEP));
	*self = (struct decompressor){ .codec = codec,
				       .fd = fd,
				       .in = { .src = head, .size = size } };
	if (!start_codec(self))
		mem_exhausted();
	return self;
}

void decompressor_destroy(struct decompressor *decompressor)
{
	if (!decompressor)
		return;
	/* Each library accepts a stream that was never started. */
	inflateEnd(&decompressor->gzip);
	lzma_end(&decompressor->xz);
	ZSTD_freeDStream(decompressor->zstd);
	free(decompressor);
}

static enum step_result step_gzip(struct decompressor *self, ZSTD_outBuffer *out)
{
	z_stream *gzip = &self->gzip;

	if (self->state == STEP_FRAME_ENDED)
		inflateReset(gzip);
	gzip->next_in = (const uint8_t *)self->in.src + self->in.pos;
	gzip->avail_in = (uInt)MIN(self->in.size - self->in.pos, (size_t)INT32_MAX);
	gzip->next_out = (uint8_t *)out->dst + out->pos;
	gzip->avail_out = (uInt)MIN(out->size - out->pos, (size_t)INT32_MAX);

	int status = inflate(gzip, Z_NO_FLUSH);
	self->in.pos = (size_t)(gzip->next_in - (const uint8_t *)self->in.src);
	out->pos = (size_t)(gzip->next_out - (uint8_t *)out->dst);
	if (status == Z_MEM_ERROR)
		mem_exhausted();
	if (status == Z_STREAM_END)
		return STEP_FRAME_ENDED;
	return status == Z_OK || status == Z_BUF_ERROR ? STEP_INSIDE_FRAME : STEP_CORRUPT;
}

static enum step_result step_xz(struct decompressor *self, ZSTD_outBuffer *out)
{
	lzma_stream *xz = &self->xz;

	xz->next_in = (const uint8_t *)self->in.src + self->in.pos;
	xz->avail_in = self->in.size - self->in.pos;
	xz->next_out = (uint8_t *)out->dst + out->pos;
	xz->avail_out = out->size - out->pos;

	lzma_ret status = lzma_code(xz, xz->avail_in ? LZMA_RUN : LZMA_FINISH);
	self->in.pos = self->in.size - xz->avail_in;
	out->pos = out->size - xz->avail_out;
	if (status == LZMA_MEM_ERROR)
		mem_exhausted();
	if (status == LZMA_STREAM_END)
		return STEP_FRAME_ENDED;
	return status == LZMA_OK || status == LZMA_BUF_ERROR ? STEP_INSIDE_FRAME : STEP_CORRUPT;
}

static enum step_result step(struct decompressor *self, ZSTD_outBuffer *out)
{
	if (self->codec != CODEC_ZSTD)
		return self->codec == CODEC_GZIP ? step_gzip(self, out) : step_xz(self, out);

	size_t hint = ZSTD_decompressStream(self->zstd, out, &self->in);
	if (ZSTD_isError(hint))
		return STEP_CORRUPT;
	return hint ? STEP_INSIDE_FRAME : STEP_FRAME_ENDED;
}

static bool refill(struct decompressor *self, struct error *err)
{
	if (self->in.pos < self->in.size || self->fd < 0)
		return true;

	ssize_t got = file_read(self->fd, self->chunk, READ_STEP, err);
	self->in = (ZSTD_inBuffer){ .src = self->chunk, .size = got < 0 ? 0 : (size_t)got };
	return got >= 0;
}

ssize_t decompressor_read(struct decompressor *decompressor, void *into, size_t size,
			  struct error *err)
{
	ZSTD_outBuffer out = { .dst = into, .size = size };

	while (out.pos < size && !decompressor->damage) {
		if (!refill(decompressor, err))
			return -1;
		bool input_ended = decompressor->in.pos == decompressor->in.size;
		if (input_ended && decompressor->state == STEP_FRAME_ENDED)
			break;

		size_t before = out.pos;
		decompressor->state = step(decompressor, &out);
		if (decompressor->state == STEP_CORRUPT)
			decompressor->damage = COMPRESSION_CORRUPT;
		else if (input_ended && out.pos == before &&
			 decompressor->state == STEP_INSIDE_FRAME)
			decompressor->damage = COMPRESSION_CUT_OFF;
	}
	return (ssize_t)out.pos;
}

enum compression_damage decompressor_damage(const struct decompressor *decompressor)
{
	return decompressor->damage;
}
