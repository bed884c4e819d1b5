#include "reports/flame/packing.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/numbers.h"

enum { ZLIB_MEMORY_LEVEL = 8, OUTPUT_STEP = 1 << 16 };

struct buffer pack_bytes(const void *bytes, size_t size, enum packing packing)
{
	z_stream stream = { .next_in = bytes };
	AUTO_BUFFER struct buffer packed = { 0 };

	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, ZLIB_MEMORY_LEVEL,
			 packing == PACK_NOISE ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
		mem_exhausted();
	for (int status = Z_OK; status != Z_STREAM_END; packed.size = stream.total_out) {
		size_t left = size - stream.total_in;

		stream.avail_in = (uInt)MIN(left, (size_t)UINT_MAX);
		stream.next_out = (Bytef *)buffer_reserve(&packed, OUTPUT_STEP);
		stream.avail_out = OUTPUT_STEP;
		status = deflate(&stream, stream.avail_in == left ? Z_FINISH : Z_NO_FLUSH);
	}
	deflateEnd(&stream);
	/* A page keeps hundreds of these, so none has room to spare. */
	return (struct buffer){ .data = mem_copy(packed.data, packed.size),
				.size = packed.size,
				.capacity = packed.size };
}

void json_packed(struct json *json, const char *key, const struct buffer *packed)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	const uint8_t *bytes = (const uint8_t *)packed->data;
	AUTO_FREE char *text = mem_alloc(howmany(packed->size, 3) * 4 + 1);
	char *at = text;

	for (size_t i = 0; i < packed->size; i += 3) {
		size_t left = packed->size - i;
		unsigned bits = (unsigned)bytes[i] << 16 | (left > 1 ? bytes[i + 1] << 8 : 0) |
				(left > 2 ? bytes[i + 2] : 0);

		*at++ = digits[bits >> 18];
		*at++ = digits[bits >> 12 & 63];
		*at++ = (char)(left > 1 ? digits[bits >> 6 & 63] : '=');
		*at++ = (char)(left > 2 ? digits[bits & 63] : '=');
	}
	*at = '\0';
	json_string(json, key, text);
}
