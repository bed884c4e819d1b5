/*
 * Gives each distinct byte string one stable copy and a dense id, counting from 0, so that equal
 * names or paths compare as integers or pointers. A zeroed one is empty. Not thread-safe.
 */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"

#define INTERNER_ABSENT UINT32_MAX

struct interned {
	const void *bytes; /* aligned to 8, and followed by a NUL */
	size_t size;
};

struct interner {
	ARRAY(struct interned) entries; /* by id */
	struct interner_slot *slots;
	size_t capacity;
	struct arena copies;
};

void interner_deinit(struct interner *interner);

uint32_t interner_add(struct interner *interner, const void *bytes, size_t size);
uint32_t interner_find(const struct interner *interner, const void *bytes, size_t size);

uint32_t interner_add_string(struct interner *interner, const char *text);
uint32_t interner_find_string(const struct interner *interner, const char *text);
/* The stable copy of text. NULL stays NULL. */
const char *interner_keep(struct interner *interner, const char *text);

static inline const char *interner_string(const struct interner *interner, uint32_t id)
{
	return interner->entries.items[id].bytes;
}

static inline size_t interner_count(const struct interner *interner)
{
	return interner->entries.count;
}
