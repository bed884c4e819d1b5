#include "base/interner.h"

#include <stdbool.h>
#include <string.h>

#include "base/hash.h"

struct interner_slot {
	uint32_t hash;
	uint32_t id_plus_one;
};

void interner_deinit(struct interner *interner)
{
	array_free(&interner->entries);
	free(interner->slots);
	arena_deinit(&interner->copies);
	*interner = (struct interner){ 0 };
}

static bool entry_equals(const struct interned *entry, const void *bytes, size_t size)
{
	return entry->size == size && (!size || memcmp(entry->bytes, bytes, size) == 0);
}

static struct interner_slot *probe(const struct interner *interner, uint32_t hash,
				   const void *bytes, size_t size)
{
	size_t mask = interner->capacity - 1;
	for (size_t i = hash & mask;; i = (i + 1) & mask) {
		struct interner_slot *slot = &interner->slots[i];
		if (!slot->id_plus_one ||
		    (slot->hash == hash &&
		     entry_equals(&interner->entries.items[slot->id_plus_one - 1], bytes, size)))
			return slot;
	}
}

static void grow(struct interner *interner)
{
	size_t capacity = interner->capacity ? interner->capacity * 2 : 16;
	if (capacity > UINT32_MAX)
		mem_exhausted();

	struct interner_slot *slots = mem_zeroed(capacity, sizeof(*slots));
	for (size_t old = 0; old < interner->capacity; old++) {
		struct interner_slot slot = interner->slots[old];
		if (!slot.id_plus_one)
			continue;
		size_t i = slot.hash & (capacity - 1);
		while (slots[i].id_plus_one)
			i = (i + 1) & (capacity - 1);
		slots[i] = slot;
	}
	free(interner->slots);
	interner->slots = slots;
	interner->capacity = capacity;
}

uint32_t interner_add(struct interner *interner, const void *bytes, size_t size)
{
	if (interner->entries.count >= interner->capacity / 2)
		grow(interner);

	uint32_t hash = (uint32_t)hash_bytes(bytes, size);
	struct interner_slot *slot = probe(interner, hash, bytes, size);
	if (!slot->id_plus_one) {
		array_push(&interner->entries,
			   (struct interned){ arena_text(&interner->copies, bytes, size), size });
		*slot = (struct interner_slot){ hash, (uint32_t)interner->entries.count };
	}
	return slot->id_plus_one - 1;
}

uint32_t interner_find(const struct interner *interner, const void *bytes, size_t size)
{
	if (!interner->capacity)
		return INTERNER_ABSENT;
	return probe(interner, (uint32_t)hash_bytes(bytes, size), bytes, size)->id_plus_one - 1;
}

uint32_t interner_add_string(struct interner *interner, const char *text)
{
	return interner_add(interner, text, strlen(text));
}

uint32_t interner_find_string(const struct interner *interner, const char *text)
{
	return interner_find(interner, text, strlen(text));
}

const char *interner_keep(struct interner *interner, const char *text)
{
	return text ? interner_string(interner, interner_add_string(interner, text)) : NULL;
}
