/* Reads gzip, xz or zstd data, from a file or from memory. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

/* "gzip", "xz" or "zstd", by the first bytes; NULL for anything else. */
const char *compression_name(const uint8_t *head, size_t size);

struct decompressor;

/*
 * The data starts with `head` and continues in `fd`, or ends there if fd is -1. Both are borrowed.
 * NULL if the data is not compressed.
 */
struct decompressor *decompressor_create(const uint8_t *head, size_t size, int fd);
void decompressor_destroy(struct decompressor *decompressor);

/* Short only at the end, which damage brings early; -1 if the file cannot be read. */
ssize_t decompressor_read(struct decompressor *decompressor, void *into, size_t size,
			  struct error *err);

enum compression_damage { COMPRESSION_INTACT, COMPRESSION_CORRUPT, COMPRESSION_CUT_OFF };

enum compression_damage decompressor_damage(const struct decompressor *decompressor);
