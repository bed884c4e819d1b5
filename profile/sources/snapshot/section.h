/*
 * The container of a snapshot: a header, then checked and compressed sections. See
 * docs/snapshots.md.
 */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/time_range.h"

#define SNAPSHOT_MAGIC "\x89SIFT\r\n\x1a"

enum {
	SNAPSHOT_VERSION = 2,
	SNAPSHOT_MAGIC_SIZE = 8,
	SNAPSHOT_HEADER_SIZE = 16,
	SECTION_HEADER_SIZE = 40,
};

enum section_kind { SECTION_SUMMARY = 1, SECTION_NAMES, SECTION_SAMPLES, SECTION_END };

struct section {
	uint32_t kind;
	uint32_t stored_size;
	uint32_t size;
	uint32_t checksum; /* of the stored bytes */
	struct time_range times;
	uint64_t offset; /* of its header, in the file */
};

static inline uint64_t section_end(const struct section *section)
{
	return section->offset + SECTION_HEADER_SIZE + section->stored_size;
}

/* The memory for compressing, which is kept from section to section. A zeroed one is ready. */
struct section_packer {
	struct ZSTD_CCtx_s *zstd;
	struct buffer stored;
};

void section_packer_deinit(struct section_packer *packer);

/* Write errors are left in the FILE. */
void snapshot_write_header(FILE *out);
/* False if the contents are too large for a section. */
bool section_write(FILE *out, struct section_packer *packer, enum section_kind kind,
		   struct time_range times, const struct buffer *contents);

/* All three fail with ERROR_CORRUPT on damage, and with another kind if the file cannot be read. */
bool snapshot_check_header(int fd, uint32_t *version, struct error *err);
bool section_read_header(int fd, uint64_t offset, uint64_t file_size, struct section *section,
			 struct error *err);
/* Replaces what the buffer holds. */
bool section_read(int fd, const struct section *section, struct buffer *contents,
		  struct error *err);
