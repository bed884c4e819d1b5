#include "ingest/input.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/decompressor.h"
#include "base/file.h"
#include "base/file_watch.h"
#include "base/numbers.h"
#include "base/str.h"

enum { HEAD_SIZE = 512, COPY_STEP = 256 << 10, PIPE_CAPACITY = 1 << 20 };

struct input {
	int fd;
	bool is_plain_file;
	uint64_t file_size;
	int64_t modified_at;
	struct file_watch watch;
	struct decompressor *decompressor; /* or NULL */
	uint8_t compressed_head[HEAD_SIZE];
	const char *damage; /* kept from the decompressor once it is gone */

	uint8_t head[HEAD_SIZE];
	size_t head_size;
	size_t head_delivered;
};

static ssize_t read_past_head(struct input *input, void *into, size_t size, struct error *err)
{
	if (input->decompressor)
		return decompressor_read(input->decompressor, into, size, err);
	return file_read(input->fd, into, size, err);
}

static bool read_head(struct input *input, struct error *err)
{
	ssize_t got = read_past_head(input, input->head, sizeof(input->head), err);
	input->head_size = got < 0 ? 0 : (size_t)got;
	return got >= 0;
}

static bool start(struct input *input, const char *path, struct error *err)
{
	struct stat status;

	input->fd = str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &status) < 0)
		return error_errno(err, "cannot open");
	if (isatty(input->fd))
		return error_set(err, ERROR_USAGE, "is a terminal, not a recording");
	/* A larger pipe means fewer switches between the writer and us. */
	if (S_ISFIFO(status.st_mode))
		fcntl(input->fd, F_SETPIPE_SZ, PIPE_CAPACITY);

	input->watch = file_watch_start(input->fd);

	bool is_whole_file = S_ISREG(status.st_mode) && lseek(input->fd, 0, SEEK_CUR) == 0;
	if (!read_head(input, err))
		return false;
	memcpy(input->compressed_head, input->head, input->head_size);
	input->decompressor =
		decompressor_create(input->compressed_head, input->head_size, input->fd);
	input->is_plain_file = is_whole_file && !input->decompressor;
	input->file_size = (uint64_t)status.st_size;
	input->modified_at = S_ISREG(status.st_mode) ? status.st_mtime : 0;
	return !input->decompressor || read_head(input, err);
}

struct input *input_open(const char *path, struct error *err)
{
	struct input *input = mem_zeroed(1, sizeof(*input));
	if (start(input, path, err))
		return input;
	input_close(input);
	return NULL;
}

void input_close(struct input *input)
{
	if (!input)
		return;
	decompressor_destroy(input->decompressor);
	file_close_at(&input->fd);
	free(input);
}

const uint8_t *input_head(const struct input *input, size_t *size)
{
	*size = input->head_size;
	return input->head;
}

ssize_t input_read(struct input *input, void *into, size_t size, struct error *err)
{
	size_t from_head = MIN(size, input->head_size - input->head_delivered);
	memcpy(into, input->head + input->head_delivered, from_head);
	input->head_delivered += from_head;

	ssize_t got = read_past_head(input, (char *)into + from_head, size - from_head, err);
	return got < 0 ? got : got + (ssize_t)from_head;
}

static bool copy_to(struct input *input, int fd, uint64_t *copied, struct error *err)
{
	AUTO_FREE char *chunk = mem_alloc(COPY_STEP);

	for (*copied = 0;;) {
		ssize_t got = input_read(input, chunk, COPY_STEP, err);
		if (got <= 0)
			return got == 0;
		if (!file_write(fd, chunk, (size_t)got, err))
			return error_wrap(err, "scratch file (set TMPDIR to move it)");
		*copied += (uint64_t)got;
	}
}

bool input_make_seekable(struct input *input, struct error *err)
{
	if (input->is_plain_file)
		return true;

	int scratch = file_open_scratch(err);
	if (scratch < 0 || !copy_to(input, scratch, &input->file_size, err) ||
	    !input_check(input, err)) {
		file_close_at(&scratch);
		return false;
	}
	input->damage = input_damage(input);
	decompressor_destroy(input->decompressor);
	input->decompressor = NULL;
	close(input->fd);
	input->fd = scratch;
	input->watch = (struct file_watch){ 0 };
	input->is_plain_file = true;
	return true;
}

int input_file(const struct input *input, uint64_t *size)
{
	*size = input->is_plain_file ? input->file_size : 0;
	return input->is_plain_file ? input->fd : -1;
}

bool input_check(const struct input *input, struct error *err)
{
	return file_watch_check(&input->watch, input->fd, err);
}

int64_t input_modified_at(const struct input *input)
{
	return input->modified_at;
}

const char *input_damage(const struct input *input)
{
	static const char *const causes[] = {
		[COMPRESSION_CORRUPT] = "its compressed wrapping is corrupt",
		[COMPRESSION_CUT_OFF] = "its compressed wrapping is cut off",
	};

	return input->decompressor ? causes[decompressor_damage(input->decompressor)] :
				     input->damage;
}
