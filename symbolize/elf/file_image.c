#include "symbolize/elf/file_image.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mapping.h"
#include "base/shortage.h"

static struct file_version version_of(const struct stat *status)
{
	return (struct file_version){
		.device = status->st_dev,
		.inode = status->st_ino,
		.size = (uint64_t)status->st_size,
		.modified_ns = (uint64_t)status->st_mtim.tv_sec * 1000000000 +
			       (uint64_t)status->st_mtim.tv_nsec,
	};
}

static bool read_version(int fd, struct file_version *version, struct error *err)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return error_errno(err, "cannot read");
	*version = version_of(&status);
	return true;
}

bool file_image_open(struct file_image *image, const char *path, struct error *err)
{
	AUTO_CLOSE int fd = file_open_regular(path, err);
	struct file_version version;

	*image = (struct file_image){ 0 };
	return fd >= 0 && read_version(fd, &version, err) &&
	       file_image_map(image, fd, path, 0, version.size, err);
}

/*
 * Without a handler for SIGBUS, only a file that nobody can shrink may be mapped. A nameless copy
 * is one, and unlike the heap it takes memory only for the pages that are read.
 */
static void *map_copy(int fd, off_t start, size_t size)
{
	struct error ignored;
	AUTO_CLOSE int copy = file_open_scratch(&ignored);

	for (off_t at = start, end = start + (off_t)size; at < end;)
		if (copy < 0 || sendfile(copy, fd, &at, (size_t)(end - at)) <= 0)
			return MAP_FAILED;
	return mmap(NULL, size, PROT_READ, MAP_PRIVATE, copy, 0);
}

/* For a machine with no room for scratch files. */
static bool read_to_heap(struct file_image *image, int fd, const char *path, uint64_t offset,
			 size_t size, struct error *err)
{
	void *bytes = malloc(size);

	if (!bytes) {
		shortage_note(ENOMEM, path);
		return error_set(err, ERROR_IO, "out of memory");
	}

	ssize_t got = file_read_at(fd, bytes, size, offset, err);
	if (got == (ssize_t)size) {
		*image = (struct file_image){ .bytes = bytes, .size = size, .storage = bytes };
		return true;
	}
	if (got >= 0)
		error_format(err, ERROR_IO, "%s shrank while it was being read", path);
	shortage_note_error(err);
	free(bytes);
	return false;
}

bool file_image_map(struct file_image *image, int fd, const char *path, uint64_t offset,
		    uint64_t size, struct error *err)
{
	struct file_version version;

	*image = (struct file_image){ 0 };
	if (!read_version(fd, &version, err))
		return false;
	if (offset > version.size || size > version.size - offset)
		return error_set(err, ERROR_CORRUPT, "the file is cut short");
	if (!size)
		return true;

	size_t lead = offset % (uint64_t)sysconf(_SC_PAGESIZE);
	off_t start = (off_t)(offset - lead);
	uint8_t *pages = mapping_is_allowed() ?
				 mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, fd, start) :
				 map_copy(fd, start, lead + size);
	if (pages == MAP_FAILED && !mapping_is_allowed())
		return read_to_heap(image, fd, path, offset, size, err);
	if (pages == MAP_FAILED) {
		int cause = errno;
		error_format_errno(err, "cannot map");
		shortage_note(cause, path);
		return false;
	}
	*image = (struct file_image){ .bytes = pages + lead,
				      .size = size,
				      .storage = pages,
				      .mapped_size = lead + size,
				      .version = version };
	return true;
}

struct file_image file_image_from_buffer(struct buffer *buffer)
{
	size_t size = buffer->size;
	void *bytes = buffer_release(buffer);

	return (struct file_image){ .bytes = bytes, .size = size, .storage = bytes };
}

void file_image_deinit(struct file_image *image)
{
	if (image->mapped_size)
		munmap(image->storage, image->mapped_size);
	else
		free(image->storage);
	*image = (struct file_image){ 0 };
}

void file_image_release_pages(const struct file_image *image)
{
	if (image->mapped_size)
		madvise(image->storage, image->mapped_size, MADV_DONTNEED);
}

bool file_image_was_overwritten(const struct file_image *image, const char *path)
{
	const struct file_version *then = &image->version;
	struct stat status;

	if (!image->mapped_size || stat(path, &status) != 0)
		return false;
	struct file_version now = version_of(&status);
	return now.device == then->device && now.inode == then->inode &&
	       (now.size != then->size || now.modified_ns != then->modified_ns);
}
