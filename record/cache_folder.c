#include "record/cache_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/elf/paths.h"

/* The lock keeps other writers away, so one name will do. The finder skips hidden files. */
static const char temporary_name[] = ".perfsift-draft";

bool cache_folder_open(struct cache_folder *folder, const char *path, struct error *err)
{
	folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->fd < 0)
		return error_errno(err, "cannot open");
	/* Some network file systems have no locks, which only matters to simultaneous writers. */
	flock(folder->fd, LOCK_EX);
	return true;
}

void cache_folder_close(struct cache_folder *folder)
{
	file_close_at(&folder->fd);
	folder->fd = -1;
}

/* Opens the folders of a path that has no "..", and makes those that are missing. -1 on failure. */
static int open_parent_folder(int root, const char *path)
{
	AUTO_FREE char *folders = path_folder(path);
	int fd = fcntl(root, F_DUPFD_CLOEXEC, 0);

	for (char *rest = folders; fd >= 0 && rest;) {
		const char *name = strsep(&rest, "/");
		if (!*name)
			continue;

		int parent = fd;
		fd = mkdirat(parent, name, 0777) == 0 || errno == EEXIST ?
			     openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) :
			     -1;
		int cause = errno;
		close(parent);
		errno = cause;
	}
	return fd;
}

static bool begins_with_file(const struct cache_content *content, int parent, const char *name,
			     size_t size)
{
	AUTO_CLOSE int fd = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	char piece[64 << 10];
	struct error ignored;

	if (fd < 0 || size > content->size)
		return false;
	for (size_t done = 0; done < size; done += sizeof(piece)) {
		size_t length = MIN(sizeof(piece), size - done);
		if (file_read(fd, piece, length, &ignored) != (ssize_t)length ||
		    memcmp(piece, (const char *)content->bytes + done, length) != 0)
			return false;
	}
	return true;
}

static mode_t mode_of(const struct cache_content *content)
{
	return content->is_private ? 0600 : 0666;
}

/* A file that gets its name only when it is whole leaves nothing behind after a signal. */
static bool write_unnamed(int parent, const struct cache_content *content)
{
	AUTO_CLOSE int fd = openat(parent, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode_of(content));
	AUTO_FREE char *handle = mem_printf("/proc/self/fd/%d", fd);
	struct error ignored;

	return fd >= 0 && file_write(fd, content->bytes, content->size, &ignored) &&
	       linkat(AT_FDCWD, handle, parent, temporary_name, AT_SYMLINK_FOLLOW) == 0;
}

static bool write_named(int parent, const struct cache_content *content, struct error *err)
{
	int fd = openat(parent, temporary_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			mode_of(content));

	if (fd < 0)
		return error_errno(err, "cannot write");

	bool ok = file_write(fd, content->bytes, content->size, err);
	return close(fd) == 0 ? ok : error_errno(err, "cannot write");
}

static bool write_whole(int parent, const char *name, const struct cache_content *content,
			struct error *err)
{
	unlinkat(parent, temporary_name, 0);

	bool ok = (write_unnamed(parent, content) || write_named(parent, content, err)) &&
		  (renameat(parent, temporary_name, parent, name) == 0 ||
		   error_errno(err, "cannot write"));
	if (!ok)
		unlinkat(parent, temporary_name, 0);
	return ok;
}

static enum cache_result blocked(struct error *err, const char *cause)
{
	error_format(err, ERROR_IO, "%s", cause);
	return CACHE_BLOCKED;
}

static enum cache_result explain_errno(struct error *err)
{
	if (errno == ENOTDIR || errno == ELOOP)
		return blocked(err, "a file or a symbolic link stands where its folder should be");
	if (errno == ENAMETOOLONG)
		return blocked(err, "the path is too long");
	error_format_errno(err, "cannot write");
	return CACHE_FAILED;
}

static enum cache_result put_in(int parent, const char *name, const struct cache_content *content,
				struct error *err)
{
	struct stat old;

	if (fstatat(parent, name, &old, AT_SYMLINK_NOFOLLOW) == 0) {
		size_t size = (size_t)old.st_size;
		bool is_start =
			S_ISREG(old.st_mode) && begins_with_file(content, parent, name, size);

		if (is_start && size == content->size)
			return CACHE_PRESENT;
		if (content->policy != CACHE_REPLACE &&
		    !(content->policy == CACHE_EXTEND && is_start))
			return blocked(err, "the cache holds another file of that name");
	} else if (errno != ENOENT) {
		return explain_errno(err);
	}
	return write_whole(parent, name, content, err) ? CACHE_ADDED : CACHE_FAILED;
}

enum cache_result cache_folder_put(const struct cache_folder *folder, const char *path,
				   const struct cache_content *content, struct error *err)
{
	AUTO_FREE char *confined = path_inside("", path);
	const char *name = path_basename(confined);

	if (!*name || str_equal(name, temporary_name) || strlen(confined) >= PATH_MAX)
		return blocked(err, "no file can have that path");

	AUTO_CLOSE int parent = open_parent_folder(folder->fd, confined);
	return parent < 0 ? explain_errno(err) : put_in(parent, name, content, err);
}
