#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

/* A copy shares its position with the original, so that a log keeps the order of its lines. */
static int open_in_place(const char *path, struct destination destination, int flags)
{
	if (destination.descriptor < 0)
		return open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | flags, 0666);

	/* A descriptor that closes on exec was not inherited, but is one of this program's own. */
	if (fcntl(destination.descriptor, F_GETFD) != 0) {
		errno = EBADF;
		return -1;
	}
	return fcntl(destination.descriptor, F_DUPFD_CLOEXEC, 0);
}

/* Opens the descriptor unless it is open. -1 on failure, with write_errno set. */
static int descriptor_of(struct output *output)
{
	if (output->write_errno)
		return -1;
	if (output->is_replaced && !output->draft.target)
		draft_open(&output->draft, output->destination.file);
	else if (!output->is_replaced && output->fd < 0)
		output->fd = open_in_place(output->path, output->destination, 0);

	int fd = output->is_replaced ? output->draft.fd : output->fd;
	if (fd < 0)
		output->write_errno = errno;
	return fd;
}

static ssize_t write_bytes(void *state, const char *bytes, size_t size)
{
	struct output *output = state;
	int fd = descriptor_of(output);

	for (size_t done = 0; done < size && !output->write_errno;) {
		ssize_t put = write(fd, bytes + done, size - done);

		if (put >= 0)
			done += (size_t)put;
		else if (errno != EINTR)
			output->write_errno = errno;
	}
	return output->write_errno ? 0 : (ssize_t)size;
}

void output_open_lazily(struct output *output, const char *path)
{
	struct destination destination = destination_of(path);
	struct stat old;

	*output = (struct output){
		.file = fopencookie(output, "w", (cookie_io_functions_t){ .write = write_bytes }),
		.path = destination.descriptor == STDOUT_FILENO ? NULL : path,
		.destination = destination,
		.is_replaced = destination.file &&
			       (stat(destination.file, &old) != 0 || S_ISREG(old.st_mode)),
		.fd = -1,
	};
	if (!output->file)
		mem_exhausted();
}

static bool fail(struct output *output, struct error *err)
{
	errno = output->write_errno;
	error_format_errno(err, "%s: cannot write",
			   output->path ? output->path : "standard output");
	output_abandon(output);
	return false;
}

bool output_open(struct output *output, const char *path, struct error *err)
{
	output_open_lazily(output, path);
	if (descriptor_of(output) < 0)
		return fail(output, err);

	/* Width and colour are asked of the stream's descriptor, which only a plain stream has. */
	FILE *terminal = isatty(output->fd) ? fdopen(output->fd, "w") : NULL;
	if (terminal) {
		fclose(output->file);
		output->file = terminal;
		output->fd = -1;
	}
	return true;
}

bool output_commit(struct output *output, struct error *err)
{
	bool ok = fflush(output->file) == 0 && !ferror(output->file);

	if (ok && output->is_replaced)
		ok = descriptor_of(output) >= 0 && draft_publish(&output->draft);
	if (!ok) {
		output->write_errno = output->write_errno ? output->write_errno : errno;
		return fail(output, err);
	}
	output_abandon(output);
	return true;
}

void output_abandon(struct output *output)
{
	if (output->file && output->file != stdout) {
		/* What is still buffered is of no use to a draft, and must not open one. */
		if (output->is_replaced)
			output->write_errno = ECANCELED;
		fclose(output->file);
		file_close_at(&output->fd);
	}
	draft_close(&output->draft);
	free(output->destination.file);
	*output = (struct output){ 0 };
}

bool output_append(const char *path, void (*print)(void *state, FILE *out), void *state,
		   struct error *err)
{
	struct destination destination = destination_of(path);
	AUTO_FREE char *target = destination.file;
	bool is_new = target && access(target, F_OK) != 0;
	AUTO_CLOSE int fd = open_in_place(path, destination, O_CREAT);
	struct stat before;

	if (fd < 0 || fstat(fd, &before) != 0)
		return error_errno(err, "%s: cannot write", path);

	FILE *file = fdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), target ? "a" : "w");
	if (!file)
		return error_errno(err, "%s: cannot write", path);
	print(state, file);

	bool ok = !ferror(file);
	if (fclose(file) == 0 && ok)
		return true;
	error_format_errno(err, "%s: cannot write", path);
	if (is_new)
		unlink(target);
	else if (target && S_ISREG(before.st_mode))
		(void)!ftruncate(fd, before.st_size);
	return false;
}
