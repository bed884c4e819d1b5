#include "ingest/unwrap.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/numbers.h"

enum { PACKED_STEP = 128 << 10, GZIP_ONLY_WINDOW_BITS = MAX_WBITS + 16 };

enum step_result { STEP_INSIDE_FRAME, STEP_FRAME_ENDED, STEP_CORRUPT };

struct unwrapper {
	int fd;
	ZSTD_DStream *zstd; /* NULL for gzip */
	z_stream gzip;
	enum step_result state;
	bool ended;
	ZSTD_inBuffer packed;
	uint8_t packed_bytes[PACKED_STEP];
};

static bool is_zstd(const uint8_t *head, size_t size)
{
	struct cursor c = cursor_little_endian(head, size);
	uint32_t magic = cursor_u32(&c);
	return magic == ZSTD_MAGICNUMBER ||
	       (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

struct unwrapper *unwrapper_create(int fd, const uint8_t *head, size_t head_size)
{
	bool is_gzip = head_size >= 2 && head[0] == 0x1f && head[1] == 0x8b;
	if (!is_gzip && !is_zstd(head, head_size))
		return NULL;

	struct unwrapper *unwrapper = mem_zeroed(1, sizeof(*unwrapper));
	unwrapper->fd = fd;
	memcpy(unwrapper->packed_bytes, head, head_size);
	unwrapper->packed = (ZSTD_inBuffer){ unwrapper->packed_bytes, head_size, 0 };
	if (!is_gzip)
		unwrapper->zstd = ZSTD_createDStream();
	if (is_gzip ? inflateInit2(&unwrapper->gzip, GZIP_ONLY_WINDOW_BITS) != Z_OK :
		      !unwrapper->zstd)
		mem_exhausted();
	return unwrapper;
}

void unwrapper_destroy(struct unwrapper *unwrapper)
{
	if (!unwrapper)
		return;
	if (unwrapper->zstd)
		ZSTD_freeDStream(unwrapper->zstd);
	else
		inflateEnd(&unwrapper->gzip);
	free(unwrapper);
}

static enum step_result step_zstd(struct unwrapper *unwrapper, ZSTD_outBuffer *out)
{
	size_t hint = ZSTD_decompressStream(unwrapper->zstd, out, &unwrapper->packed);
	if (ZSTD_isError(hint))
		return STEP_CORRUPT;
	return hint ? STEP_INSIDE_FRAME : STEP_FRAME_ENDED;
}

static enum step_result step_gzip(struct unwrapper *unwrapper, ZSTD_outBuffer *out)
{
	ZSTD_inBuffer *in = &unwrapper->packed;
	z_stream *gzip = &unwrapper->gzip;

	if (unwrapper->state == STEP_FRAME_ENDED)
		inflateReset(gzip);
	gzip->next_in = unwrapper->packed_bytes + in->pos;
	gzip->avail_in = (uInt)(in->size - in->pos);
	gzip->next_out = (uint8_t *)out->dst + out->pos;
	gzip->avail_out = (uInt)MIN(out->size - out->pos, (size_t)INT32_MAX);

	int status = inflate(gzip, Z_NO_FLUSH);
	in->pos = in->size - gzip->avail_in;
	out->pos = (size_t)(gzip->next_out - (uint8_t *)out->dst);
	if (status == Z_STREAM_END)
		return STEP_FRAME_ENDED;
	return status == Z_OK || status == Z_BUF_ERROR ? STEP_INSIDE_FRAME : STEP_CORRUPT;
}

static bool refill(struct unwrapper *unwrapper, struct error *err)
{
	if (unwrapper->packed.pos < unwrapper->packed.size)
		return true;
	ssize_t got = file_read(unwrapper->fd, unwrapper->packed_bytes, PACKED_STEP, err);
	unwrapper->packed =
		(ZSTD_inBuffer){ unwrapper->packed_bytes, got < 0 ? 0 : (size_t)got, 0 };
	return got >= 0;
}

ssize_t unwrapper_read(struct unwrapper *unwrapper, void *into, size_t size, const char **damage,
		       struct error *err)
{
	ZSTD_outBuffer out = { into, size, 0 };

	while (out.pos < size && !unwrapper->ended) {
		if (!refill(unwrapper, err))
			return -1;
		bool starved = !unwrapper->packed.size;
		if (starved && unwrapper->state == STEP_FRAME_ENDED)
			break;

		size_t before = out.pos;
		unwrapper->state =
			unwrapper->zstd ? step_zstd(unwrapper, &out) : step_gzip(unwrapper, &out);
		if (unwrapper->state == STEP_CORRUPT)
			*damage = "its compressed wrapping is corrupt";
		else if (starved && out.pos == before && unwrapper->state == STEP_INSIDE_FRAME)
			*damage = "its compressed wrapping is cut off";
		unwrapper->ended = *damage != NULL;
	}
	return (ssize_t)out.pos;
}
