/* A priority queue: the smallest key first, then the smallest tie-break. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

struct heap_entry {
	uint64_t key;
	uint64_t tie_break;
	void *item;
};

struct heap {
	ARRAY(struct heap_entry) entries;
};

/* Items are the caller's to free. */
void heap_deinit(struct heap *heap);
void heap_push(struct heap *heap, struct heap_entry entry);
/* Removes the first entry if its key is at most `limit`. */
bool heap_pop(struct heap *heap, uint64_t limit, struct heap_entry *entry);
