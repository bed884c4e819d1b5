#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/job.h"
#include "base/shortage.h"

void file_close_at(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

bool file_is_regular(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_directory(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int file_open_regular(const char *path, struct error *err)
{
	struct stat status;
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
		error_format(err, ERROR_UNSUPPORTED, "not a regular file");
		return -1;
	}
	/* O_NONBLOCK covers a FIFO that takes the file's place after the check. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0) {
		int cause = errno;
		error_format_errno(err, "cannot open");
		shortage_note(cause, path);
	}
	return fd;
}

/* /tmp comes last because it is often in memory, which scratch files are meant to save. */
const char *file_scratch_folder(void)
{
	const char *folder = getenv("TMPDIR");

	if (folder && *folder)
		return folder;
	return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int file_open_scratch(struct error *err)
{
	const char *folder = file_scratch_folder();
	AUTO_FREE char *path = mem_printf("%s/perfsift-XXXXXX", folder);
	int fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		error_format_errno(err, "cannot make a scratch file in %s (set TMPDIR)", folder);
	else
		unlink(path);
	return fd;
}

/* A NULL offset reads from the file's own position. */
static ssize_t read_fully(int fd, char *into, size_t size, const uint64_t *offset,
			  struct error *err)
{
	size_t done = 0;
	while (done < size) {
		if (!offset && !job_awaits_input(fd, err))
			return -1;

		ssize_t got = offset ?
				      pread(fd, into + done, size - done, (off_t)(*offset + done)) :
				      read(fd, into + done, size - done);
		if (got == 0)
			break;
		if (got > 0) {
			done += (size_t)got;
		} else if (errno != EINTR) {
			error_format_errno(err, "cannot read");
			return -1;
		}
	}
	return (ssize_t)done;
}

ssize_t file_read(int fd, void *into, size_t size, struct error *err)
{
	return read_fully(fd, into, size, NULL, err);
}

ssize_t file_read_at(int fd, void *into, size_t size, uint64_t offset, struct error *err)
{
	return read_fully(fd, into, size, &offset, err);
}

bool file_read_rest(int fd, size_t limit, struct buffer *into, struct error *err)
{
	enum { STEP = 64 << 10 };

	for (size_t total = 0; total <= limit; total += STEP) {
		ssize_t got = file_read(fd, buffer_reserve(into, STEP), STEP, err);
		if (got < 0)
			return false;
		into->size += (size_t)got;
		if (got < STEP && total + (size_t)got <= limit)
			return true;
	}
	return error_set(err, ERROR_UNSUPPORTED, "larger than the limit of %zu bytes", limit);
}

bool file_write(int fd, const void *bytes, size_t size, struct error *err)
{
	for (size_t done = 0; done < size;) {
		ssize_t put = write(fd, (const char *)bytes + done, size - done);
		if (put >= 0)
			done += (size_t)put;
		else if (errno != EINTR)
			return error_errno(err, "cannot write");
	}
	return true;
}

bool file_make_folder(const char *path, struct error *err)
{
	AUTO_FREE char *prefix = mem_printf("%s/", path);

	for (char *slash = prefix; *path && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(prefix, 0777) != 0 && !file_is_directory(prefix))
			return error_errno(err, "%s: cannot make the folder", prefix);
		*slash = '/';
	}
	return *path || error_set(err, ERROR_USAGE, "a folder needs a name");
}
