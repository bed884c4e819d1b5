#include "ingest/file_window.h"

#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/mapping.h"
#include "base/numbers.h"

/* Extra bytes, for the largest ordinary record that starts at the very end of a stride. */
enum { OVERHANG = 64 << 10 };

static void unmap(struct file_window *window)
{
	if (window->bytes && window->bytes != (const uint8_t *)window->copy.data)
		munmap((void *)window->bytes, window->size);
	window->bytes = NULL;
}

void file_window_deinit(struct file_window *window)
{
	unmap(window);
	buffer_deinit(&window->copy);
}

/* What the file has lost reads as zeros, and input_check finds the loss. */
static const uint8_t *copy_part(struct file_window *window, struct error *err)
{
	char *bytes = buffer_reserve(&window->copy, window->size);
	ssize_t got = file_read_at(window->fd, bytes, window->size, window->offset, err);

	if (got < 0)
		return NULL;
	memset(bytes + got, 0, window->size - (size_t)got);
	return (const uint8_t *)bytes;
}

static const uint8_t *map_part(struct file_window *window, struct error *err)
{
	size_t before = window->offset % MAPPED_STRIDE;

	window->offset -= before;
	window->size = MAX((size_t)MAPPED_STRIDE + OVERHANG, before + window->size);

	void *bytes =
		mmap(NULL, window->size, PROT_READ, MAP_PRIVATE, window->fd, (off_t)window->offset);
	if (bytes != MAP_FAILED)
		return bytes;
	error_format_errno(err, "cannot map the file");
	return NULL;
}

static bool shows(const struct file_window *window, struct file_part part)
{
	return window->bytes && window->fd == part.fd && part.offset >= window->offset &&
	       part.offset + part.size <= window->offset + window->size;
}

const uint8_t *file_window_move(struct file_window *window, struct file_part part, bool is_sparse,
				struct error *err)
{
	bool maps = is_sparse && mapping_is_allowed();

	if (!shows(window, part)) {
		unmap(window);
		window->fd = part.fd;
		window->offset = part.offset;
		window->size = part.is_read_on && !maps ? MAX(part.size, COPIED_STRIDE) : part.size;
		window->bytes = (maps ? map_part : copy_part)(window, err);
	}
	return window->bytes ? window->bytes + (part.offset - window->offset) : NULL;
}
