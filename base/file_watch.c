#include "base/file_watch.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/mapping.h"
#include "base/numbers.h"

enum { END_SIZE = 4096 };

/* Of the first and last bytes before `size`. Another file in this one's place has other ends. */
static uint64_t hash_ends(int fd, uint64_t size)
{
	uint8_t ends[2][END_SIZE] = { 0 };
	size_t length = MIN(size, (uint64_t)END_SIZE);
	struct error ignored;

	file_read_at(fd, ends[0], length, 0, &ignored);
	file_read_at(fd, ends[1], length, size - length, &ignored);
	return hash_bytes(ends, sizeof(ends));
}

struct file_watch file_watch_start(int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		return (struct file_watch){ 0 };
	return (struct file_watch){ .size = (uint64_t)status.st_size,
				    .modified = status.st_mtim,
				    .hash_of_ends = hash_ends(fd, (uint64_t)status.st_size) };
}

bool file_watch_check(const struct file_watch *watch, int fd, struct error *err)
{
	struct stat now;

	if (!watch->size)
		return true;
	if (fstat(fd, &now) != 0)
		return error_errno(err, "cannot read");

	uint64_t size = (uint64_t)now.st_size;
	bool was_written = now.st_mtim.tv_sec != watch->modified.tv_sec ||
			   now.st_mtim.tv_nsec != watch->modified.tv_nsec;
	if ((size > watch->size || (size == watch->size && !was_written)) &&
	    hash_ends(fd, watch->size) == watch->hash_of_ends)
		return true;
	mapping_forget_lost_pages();
	return error_set(err, ERROR_IO, "the file %s while it was being read",
			 size < watch->size ? "shrank" : "changed");
}
