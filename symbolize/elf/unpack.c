#include "symbolize/elf/unpack.h"

#include <elf.h>
#include <limits.h>
#include <lzma.h>
#include <string.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/numbers.h"

enum { STEP = 64 << 10, MAX_XZ_MEMORY = 256 << 20, GZIP_WINDOW_BITS = MAX_WBITS + 16 };

/*
 * Each decoder appends to `out` for as long as it is wanted, and says whether it came to the end of
 * its stream.
 */
static bool is_elf_so_far(const struct buffer *out)
{
	return out->size < SELFMAG || memcmp(out->data, ELFMAG, SELFMAG) == 0;
}

static bool wants_more(const struct buffer *out)
{
	return out->size <= MAX_UNPACKED_SIZE && is_elf_so_far(out);
}

static bool decode_xz(const uint8_t *bytes, size_t size, struct buffer *out)
{
	lzma_stream stream = LZMA_STREAM_INIT;
	lzma_ret status = lzma_stream_decoder(&stream, MAX_XZ_MEMORY, 0);

	stream.next_in = bytes;
	stream.avail_in = size;
	while (status == LZMA_OK && wants_more(out)) {
		stream.next_out = (uint8_t *)buffer_reserve(out, STEP);
		stream.avail_out = STEP;
		status = lzma_code(&stream, LZMA_FINISH);
		out->size += STEP - stream.avail_out;
	}
	lzma_end(&stream);
	return status == LZMA_STREAM_END;
}

static bool decode_zstd(const uint8_t *bytes, size_t size, struct buffer *out)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	ZSTD_inBuffer input = { bytes, size, 0 };
	size_t status = 1;

	if (!stream)
		mem_exhausted();
	while (status && !ZSTD_isError(status) && wants_more(out)) {
		ZSTD_outBuffer output = { buffer_reserve(out, STEP), STEP, 0 };
		status = ZSTD_decompressStream(stream, &output, &input);
		out->size += output.pos;
		if (input.pos == size && output.pos < STEP)
			break;
	}
	ZSTD_freeDStream(stream);
	return status == 0;
}

static bool decode_gzip(const uint8_t *bytes, size_t size, struct buffer *out)
{
	z_stream stream = { .next_in = bytes, .avail_in = (uInt)MIN(size, UINT_MAX) };
	int status = inflateInit2(&stream, GZIP_WINDOW_BITS);

	while (status == Z_OK && wants_more(out)) {
		stream.next_out = (Bytef *)buffer_reserve(out, STEP);
		stream.avail_out = STEP;
		status = inflate(&stream, Z_NO_FLUSH);
		out->size += STEP - stream.avail_out;
	}
	inflateEnd(&stream);
	return status == Z_STREAM_END;
}

static const struct packing {
	const char *name;
	const char *magic;
	bool (*decode)(const uint8_t *bytes, size_t size, struct buffer *out);
} packings[] = {
	{ "xz", "\3757zXZ", decode_xz },
	{ "zstd", "\x28\xb5\x2f\xfd", decode_zstd },
	{ "gzip", "\x1f\x8b", decode_gzip },
};

static const struct packing *packing_of(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < COUNT_OF(packings); i++) {
		size_t length = strlen(packings[i].magic);
		if (size >= length && memcmp(bytes, packings[i].magic, length) == 0)
			return &packings[i];
	}
	return NULL;
}

bool is_packed(const uint8_t *bytes, size_t size)
{
	return packing_of(bytes, size) != NULL;
}

bool unpack_elf(const uint8_t *bytes, size_t size, struct file_image *image, struct error *err)
{
	const struct packing *packing = packing_of(bytes, size);
	AUTO_BUFFER struct buffer out = { 0 };
	bool complete = packing->decode(bytes, size, &out);

	if (!is_elf_so_far(&out))
		return error_set(err, ERROR_UNSUPPORTED, "not an ELF file");
	if (out.size > MAX_UNPACKED_SIZE)
		return error_set(err, ERROR_UNSUPPORTED,
				 "unpacks to more than the limit of %zu bytes", MAX_UNPACKED_SIZE);
	if (!complete)
		return error_set(err, ERROR_CORRUPT, "the %s data is damaged or cut short",
				 packing->name);
	*image = file_image_from_buffer(&out);
	return true;
}
