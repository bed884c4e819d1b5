#include "symbolize/elf/file_image.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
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
	uint8_t *pages =
		mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, fd, (off_t)(offset - lead));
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
