#include "base/heap.h"

void heap_deinit(struct heap *heap)
{
	array_free(&heap->entries);
}

static bool precedes(const struct heap_entry *a, const struct heap_entry *b)
{
	return a->key != b->key ? a->key < b->key : a->tie_break < b->tie_break;
}

void heap_push(struct heap *heap, struct heap_entry entry)
{
	array_push(&heap->entries, entry);

	struct heap_entry *entries = heap->entries.items;
	size_t hole = heap->entries.count - 1;
	for (; hole && precedes(&entry, &entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
		entries[hole] = entries[(hole - 1) / 2];
	entries[hole] = entry;
}

static inline void replace_first(struct heap *heap, struct heap_entry entry)
{
	struct heap_entry *entries = heap->entries.items;
	size_t count = heap->entries.count;
	size_t hole = 0;

	for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
		if (child + 1 < count && precedes(&entries[child + 1], &entries[child]))
			child++;
		if (!precedes(&entries[child], &entry))
			break;
		entries[hole] = entries[child];
	}
	entries[hole] = entry;
}

void heap_postpone_first(struct heap *heap, uint64_t key)
{
	const struct heap_entry *first = heap->entries.items;

	replace_first(heap, (struct heap_entry){ key, first->tie_break, first->item });
}

bool heap_pop(struct heap *heap, uint64_t limit, struct heap_entry *entry)
{
	if (!heap_first(heap, limit))
		return false;
	*entry = *heap->entries.items;
	replace_first(heap, heap->entries.items[--heap->entries.count]);
	return true;
}
