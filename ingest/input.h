/* The bytes of a file, a pipe or standard input, decompressed if they are gzip, xz or zstd. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"

struct input;

/* "-" is standard input. The caller adds the path to an error. */
struct input *input_open(const char *path, struct error *err);
void input_close(struct input *input);

/* The first bytes, by which to tell the format. There are few only if the input is that short. */
const uint8_t *input_head(const struct input *input, size_t *size);

/* Reads on from the start, the head included. Short only at the end; -1 on failure. */
ssize_t input_read(struct input *input, void *into, size_t size, struct error *err);

/* Copies a stream that has not been read yet to a scratch file. Does nothing to a plain file. */
bool input_make_seekable(struct input *input, struct error *err);
/* The descriptor of a plain file, which stays the input's; -1 for a stream. */
int input_file(const struct input *input, uint64_t *size);

/* Fails if the file has changed since it was opened. Call it when reading has ended. */
bool input_check(const struct input *input, struct error *err);

/* When the file was last written, in seconds; 0 for a pipe. */
int64_t input_modified_at(const struct input *input);

/* Why the compressed data ended too soon, or NULL. What came before it has been delivered. */
const char *input_damage(const struct input *input);
