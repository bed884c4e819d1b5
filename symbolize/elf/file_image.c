#include "symbolize/elf/file_image.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static bool size_of_file(int fd, uint64_t *size, struct error *err)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return error_errno(err, "cannot read");
	*size = (uint64_t)status.st_size;
	return true;
}

bool file_image_open(struct file_image *image, const char *path, struct error *err)
{
	AUTO_CLOSE int fd = file_open_regular(path, err);
	uint64_t size;

	*image = (struct file_image){ 0 };
	return fd >= 0 && size_of_file(fd, &size, err) && file_image_map(image, fd, 0, size, err);
}

bool file_image_map(struct file_image *image, int fd, uint64_t offset, uint64_t size,
		    struct error *err)
{
	uint64_t file_size;

	*image = (struct file_image){ 0 };
	if (!size_of_file(fd, &file_size, err))
		return false;
	if (offset > file_size || size > file_size - offset)
		return error_set(err, ERROR_CORRUPT, "the file is cut short");
	if (!size)
		return true;

	size_t lead = offset % (uint64_t)sysconf(_SC_PAGESIZE);
	uint8_t *pages =
		mmap(NULL, lead + size, PROT_READ, MAP_PRIVATE, fd, (off_t)(offset - lead));
	if (pages == MAP_FAILED)
		return error_errno(err, "cannot map");
	*image = (struct file_image){ pages + lead, size, pages, lead + size };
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
