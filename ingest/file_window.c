#include "ingest/file_window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/mapping.h"
#include "base/numbers.h"

/* Extra bytes, for the largest ordinary record that starts at the very end of a stride. */
enum { OVERHANG = 64 << 10 };

void file_window_deinit(struct file_window *window)
{
	if (window->is_copy)
		free(window->bytes);
	else if (window->bytes)
		munmap(window->bytes, window->size);
	*window = (struct file_window){ 0 };
}

/* What the file has lost reads as zeros, and input_check finds the loss. */
static uint8_t *copy_part(int fd, uint64_t start, size_t length, struct error *err)
{
	uint8_t *bytes = mem_alloc(length);
	ssize_t got = file_read_at(fd, bytes, length, start, err);

	if (got < 0) {
		free(bytes);
		return NULL;
	}
	memset(bytes + got, 0, length - (size_t)got);
	return bytes;
}

static uint8_t *map_part(int fd, uint64_t start, size_t length, struct error *err)
{
	void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, (off_t)start);

	if (bytes != MAP_FAILED)
		return bytes;
	error_format_errno(err, "cannot map the file");
	return NULL;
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
	bool is_copy = !mapping_is_allowed();
	uint8_t *bytes = (is_copy ? copy_part : map_part)(fd, start, length, err);
	if (!bytes)
		return NULL;
	*window = (struct file_window){
		.fd = fd, .offset = start, .size = length, .bytes = bytes, .is_copy = is_copy
	};
	return bytes + (offset - start);
}
