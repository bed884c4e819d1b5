/*
 * A small mapped part of a file that moves along with its reader. Mapping spares the copy that
 * read() makes, most of which would be stack dumps nobody looks at; moving keeps memory flat.
 */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/prefetch.h"

/* Windows start at multiples of this, so that the kernel can map whole huge pages. */
enum { FILE_WINDOW_STRIDE = 2 << 20 };

/* A zeroed window maps nothing. */
struct file_window {
	int fd;
	uint64_t offset;
	size_t size;
	uint8_t *bytes;
	bool is_copy; /* on the heap, where base/mapping.h does not allow mapping */
};

void file_window_deinit(struct file_window *window);

/* The bytes hold until the next call. The caller knows that the file has them. NULL on failure. */
const uint8_t *file_window_map(struct file_window *window, int fd, uint64_t offset, size_t size,
			       struct error *err);

/*
 * Each record's header says where the next one is, so a walk would wait for memory at every step.
 * Call this per record. After a large record, it fetches only the ends of the next one.
 */
static inline void prefetch_past_record(const uint8_t *record, size_t size)
{
	enum { DISTANCE = 2048, LINE = 64 };

	if (size > DISTANCE) {
		/* A copy of the stack has its valid size at its end, and the registers before it.
		 */
		for (size_t line = 0; line < 4; line++)
			prefetch_once(record + size + line * LINE);
		prefetch_once(record + 2 * size - 2 * sizeof(uint64_t));
		prefetch_once(record + 2 * size);
		return;
	}
	/* A fixed four lines cover most records without a branch that depends on the data. */
	for (size_t line = 0; line < 4; line++)
		prefetch_once(record + DISTANCE + line * LINE);
	for (size_t ahead = 4 * LINE; ahead < size; ahead += LINE)
		prefetch_once(record + DISTANCE + ahead);
}
