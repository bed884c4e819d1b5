/* A hash map from any 64-bit key to a 64-bit value. A zeroed one is empty. Not thread-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

struct map {
	struct map_slot *slots;
	size_t capacity; /* 0 or a power of two */
	size_t count;
	/* Key 0 marks a free slot, so its own value lives here. */
	bool has_zero_key;
	uint64_t zero_key_value;
};

void map_deinit(struct map *map);

/* 0 for an absent key; callers that store indexes add one. */
uint64_t map_get(const struct map *map, uint64_t key);
/* The key's value, entered as 0 if absent. The pointer holds until the next map_at. */
uint64_t *map_at(struct map *map, uint64_t key) NEVER_NULL;

static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}
