/* The read-only contents of a file: mapped where possible, on the heap where they were unpacked. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

/* Nothing is unpacked to more than this. */
#define MAX_UNPACKED_SIZE ((size_t)512 << 20)

/* Which file was mapped, and as of when. */
struct file_version {
	uint64_t device;
	uint64_t inode;
	uint64_t size;
	uint64_t modified_ns;
};

/* A zeroed image is empty. */
struct file_image {
	const uint8_t *bytes;
	size_t size;
	void *storage;
	size_t mapped_size;	     /* 0 when the storage is on the heap */
	struct file_version version; /* likewise zero */
};

/* Never blocks on a FIFO or a device. Errors leave the path to the caller. */
bool file_image_open(struct file_image *image, const char *path, struct error *err);
/* A part of an open file, which may then be closed. A part that is not all there is an error. */
bool file_image_map(struct file_image *image, int fd, const char *path, uint64_t offset,
		    uint64_t size, struct error *err);
/* Takes over the contents, and leaves the buffer empty. */
struct file_image file_image_from_buffer(struct buffer *buffer);
void file_image_deinit(struct file_image *image);

/* Takes mapped pages out of the resident set. They come back when they are next read. */
void file_image_release_pages(const struct file_image *image);
/* Whether the mapped file is still at this path, and has been written to since. */
bool file_image_was_overwritten(const struct file_image *image, const char *path);
