/* Reads through the gzip or zstd wrapping of a whole file. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

struct unwrapper;

/* `head` is what has been read from fd so far. NULL when it shows no wrapping. Borrows fd. */
struct unwrapper *unwrapper_create(int fd, const uint8_t *head, size_t head_size);
void unwrapper_destroy(struct unwrapper *unwrapper);

/* Short only at the end; -1 on failure. A cut or corrupt stream ends early and sets *damage. */
ssize_t unwrapper_read(struct unwrapper *unwrapper, void *into, size_t size, const char **damage,
		       struct error *err);
