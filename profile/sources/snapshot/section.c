#include "profile/sources/snapshot/section.h"

#include <endian.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <zstd.h>

#include "base/cursor.h"
#include "base/file.h"

/* The limit on expansion keeps what a reader holds in proportion to the file. */
enum { CONTENTS_MAX = 256 << 20, EXPANSION_MAX = 256, COMPRESSION_LEVEL = 3 };

static uint32_t checksum(const void *bytes, size_t size)
{
	return libdeflate_crc32(0, bytes, size);
}

static void put_u32(struct buffer *into, uint32_t value)
{
	value = htole32(value);
	buffer_append(into, &value, sizeof(value));
}

static void put_u64(struct buffer *into, uint64_t value)
{
	put_u32(into, (uint32_t)value);
	put_u32(into, (uint32_t)(value >> 32));
}

static void write_sealed(FILE *out, struct buffer *header)
{
	put_u32(header, checksum(header->data, header->size));
	fwrite(header->data, 1, header->size, out);
}

static bool is_sealed(const uint8_t *header, size_t size)
{
	size -= sizeof(uint32_t);
	return load_u32(header + size, HOST_IS_BIG_ENDIAN) == checksum(header, size);
}

void snapshot_write_header(FILE *out)
{
	AUTO_BUFFER struct buffer header = { 0 };

	buffer_append(&header, SNAPSHOT_MAGIC, SNAPSHOT_MAGIC_SIZE);
	put_u32(&header, SNAPSHOT_VERSION);
	write_sealed(out, &header);
}

void section_packer_deinit(struct section_packer *packer)
{
	ZSTD_freeCCtx(packer->zstd);
	buffer_deinit(&packer->stored);
}

bool section_write(FILE *out, struct section_packer *packer, enum section_kind kind,
		   struct time_range times, const struct buffer *contents)
{
	if (contents->size > CONTENTS_MAX)
		return false;

	AUTO_BUFFER struct buffer header = { 0 };
	size_t room = ZSTD_compressBound(contents->size);
	char *stored = buffer_reserve(&packer->stored, room);

	packer->zstd = packer->zstd ? packer->zstd : ZSTD_createCCtx();
	if (!packer->zstd)
		mem_exhausted();

	size_t size = ZSTD_compressCCtx(packer->zstd, stored, room, contents->data, contents->size,
					COMPRESSION_LEVEL);
	if (ZSTD_isError(size))
		mem_exhausted();

	size_t padded_size = MAX(size, contents->size / EXPANSION_MAX + 1);
	memset(stored + size, 0, padded_size - size);
	put_u32(&header, kind);
	put_u32(&header, (uint32_t)padded_size);
	put_u64(&header, contents->size);
	put_u64(&header, times.from);
	put_u64(&header, times.to);
	put_u32(&header, checksum(stored, padded_size));
	write_sealed(out, &header);
	fwrite(stored, 1, padded_size, out);
	return true;
}

static bool cut_off(uint64_t size, struct error *err)
{
	return error_set(err, ERROR_CORRUPT, "the snapshot is cut off at byte %" PRIu64, size);
}

static bool read_exactly(int fd, void *into, size_t size, uint64_t offset, struct error *err)
{
	ssize_t got = file_read_at(fd, into, size, offset, err);
	return got >= 0 && ((size_t)got == size || cut_off(offset + (uint64_t)got, err));
}

bool snapshot_check_header(int fd, uint32_t *version, struct error *err)
{
	uint8_t header[SNAPSHOT_HEADER_SIZE];

	if (!read_exactly(fd, header, sizeof(header), 0, err))
		return false;

	*version = load_u32(header + SNAPSHOT_MAGIC_SIZE, HOST_IS_BIG_ENDIAN);
	if (*version > SNAPSHOT_VERSION)
		return error_set(err, ERROR_UNSUPPORTED,
				 "a snapshot of version %" PRIu32 ", and perfsift " PACKAGE_VERSION
				 " reads up to version %d; use a newer perfsift",
				 *version, SNAPSHOT_VERSION);
	return is_sealed(header, sizeof(header)) ||
	       error_set(err, ERROR_CORRUPT, "the snapshot's header is damaged");
}

static bool damaged(uint64_t offset, const char *how, struct error *err)
{
	return error_set(err, ERROR_CORRUPT, "the snapshot's section at byte %" PRIu64 " %s",
			 offset, how);
}

bool section_read_header(int fd, uint64_t offset, uint64_t file_size, struct section *section,
			 struct error *err)
{
	uint8_t bytes[SECTION_HEADER_SIZE] = { 0 };
	struct cursor header = cursor_little_endian(bytes, sizeof(bytes));

	if (!read_exactly(fd, bytes, sizeof(bytes), offset, err))
		return false;
	if (!is_sealed(bytes, sizeof(bytes)))
		return damaged(offset, "fails its checksum", err);

	section->offset = offset;
	section->kind = cursor_u32(&header);
	section->stored_size = cursor_u32(&header);
	uint64_t size = cursor_u64(&header);
	section->size = (uint32_t)size;
	section->times.from = cursor_u64(&header);
	section->times.to = cursor_u64(&header);
	section->checksum = cursor_u32(&header);
	if (size > CONTENTS_MAX || size > (uint64_t)section->stored_size * EXPANSION_MAX)
		return damaged(offset, "states a size above the limit", err);
	return section_end(section) <= file_size || cut_off(file_size, err);
}

bool section_read(int fd, const struct section *section, struct buffer *contents, struct error *err)
{
	AUTO_FREE char *stored = mem_alloc(section->stored_size);

	if (!read_exactly(fd, stored, section->stored_size, section->offset + SECTION_HEADER_SIZE,
			  err))
		return false;
	if (checksum(stored, section->stored_size) != section->checksum)
		return damaged(section->offset, "fails its checksum", err);

	size_t frame_size = ZSTD_findFrameCompressedSize(stored, section->stored_size);
	contents->size = 0;
	if (ZSTD_isError(frame_size) ||
	    ZSTD_decompress(buffer_reserve(contents, section->size), section->size, stored,
			    frame_size) != section->size)
		return damaged(section->offset, "cannot be decompressed", err);
	contents->size = section->size;
	return true;
}
