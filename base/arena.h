/* Many small allocations that never move and are all released together. Not thread-safe. */
#pragma once

#include <stddef.h>

#include "base/memory.h"

/* A zeroed arena is empty. */
struct arena {
	struct arena_chunk *newest;
	char *next;
	size_t left;
	size_t total;
};

void arena_deinit(struct arena *arena);

/* Uninitialized, and aligned to 8 bytes. */
void *arena_alloc(struct arena *arena, size_t size) NEVER_NULL;
void *arena_copy(struct arena *arena, const void *bytes, size_t size) NEVER_NULL;
/* Copies `length` bytes and adds a NUL. */
char *arena_text(struct arena *arena, const char *text, size_t length) NEVER_NULL;
char *arena_strdup(struct arena *arena, const char *text) NEVER_NULL;
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3) NEVER_NULL;
