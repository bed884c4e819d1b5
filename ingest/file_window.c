#include "ingest/file_window.h"

#include <sys/mman.h>

#include "base/numbers.h"

/* Extra bytes, for the largest ordinary record that starts at the very end of a stride. */
enum { OVERHANG = 64 << 10 };

void file_window_deinit(struct file_window *window)
{
	if (window->bytes)
		munmap(window->bytes, window->size);
	*window = (struct file_window){ 0 };
}

const uint8_t *file_window_map(struct file_window *window, int fd, uint64_t offset, size_t size,
			       struct error *err)
{
	if (window->bytes && window->fd == fd && offset >= window->offset &&
	    offset + size <= window->offset + window->size)
		return window->bytes + (offset - window->offset);

	file_window_deinit(window);
	uint64_t start = offset - offset % FILE_WINDOW_STRIDE;
	size_t length = MAX((size_t)FILE_WINDOW_STRIDE + OVERHANG, offset - start + size);
	void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, (off_t)start);
	if (bytes == MAP_FAILED) {
		error_format_errno(err, "cannot map the file");
		return NULL;
	}
	*window = (struct file_window){ .fd = fd, .offset = start, .size = length, .bytes = bytes };
	return window->bytes + (offset - start);
}
