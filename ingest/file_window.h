/*
 * A small part of a file that moves along with its reader, which keeps memory flat. Where most
 * bytes are stack copies that nobody looks at, it is mapped. Else read() is as fast and holds less.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/prefetch.h"

/* A mapped window starts at a multiple of this, so that the kernel can map whole huge pages. */
enum { MAPPED_STRIDE = 2 << 20 };
/* A part that is copied should be about this small, so that it stays in the CPU's cache. */
enum { COPIED_STRIDE = 256 << 10 };

struct file_part {
	int fd;
	uint64_t offset;
	size_t size;
	bool is_read_on; /* the window may then show more, even past the end of the file */
};

/* A zeroed window shows nothing. */
struct file_window {
	int fd;
	uint64_t offset;
	size_t size;
	const uint8_t *bytes;
	struct buffer copy;
};

void file_window_deinit(struct file_window *window);

/*
 * The bytes hold until the next call. The caller knows that the file has them, and whether it will
 * read only few of them. NULL on failure.
 */
const uint8_t *file_window_move(struct file_window *window, struct file_part part, bool is_sparse,
				struct error *err);

/*
 * Each record's header says where the next one is, so a walk over large records would wait for
 * memory at every step. Call this per record.
 */
static inline void prefetch_past_record(const uint8_t *record, size_t size)
{
	enum { LARGE = 2048, LINE = 64 };

	if (size <= LARGE)
		return;
	/* A copy of the stack has the registers before it, and its valid size at its end. */
	for (size_t line = 0; line < 4; line++)
		prefetch_once(record + size + line * LINE);
	prefetch_once(record + 2 * size - 2 * sizeof(uint64_t));
	prefetch_once(record + 2 * size);
}
