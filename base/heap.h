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
/* The first entry if its key is at most `limit`, or NULL. */
static inline const struct heap_entry *heap_first(const struct heap *heap, uint64_t limit)
{
	return heap->entries.count && heap->entries.items->key <= limit ? heap->entries.items :
									  NULL;
}

/* Gives the first entry another key, which is quicker than to pop it and push it. */
void heap_postpone_first(struct heap *heap, uint64_t key);
/* Removes the first entry if its key is at most `limit`. */
bool heap_pop(struct heap *heap, uint64_t limit, struct heap_entry *entry);
