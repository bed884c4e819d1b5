#include "base/map.h"

#include <stdlib.h>

#include "base/hash.h"

struct map_slot {
	uint64_t key;
	uint64_t value;
};

void map_deinit(struct map *map)
{
	free(map->slots);
	*map = (struct map){ 0 };
}

static struct map_slot *probe(struct map_slot *slots, size_t capacity, uint64_t key)
{
	size_t i = hash_u64(key) & (capacity - 1);
	while (slots[i].key && slots[i].key != key)
		i = (i + 1) & (capacity - 1);
	return &slots[i];
}

static void grow(struct map *map)
{
	size_t capacity = map->capacity ? map->capacity * 2 : 16;
	struct map_slot *slots = mem_table(capacity * sizeof(*slots));

	for (size_t i = 0; i < map->capacity; i++)
		if (map->slots[i].key)
			*probe(slots, capacity, map->slots[i].key) = map->slots[i];
	free(map->slots);
	map->slots = slots;
	map->capacity = capacity;
}

uint64_t map_get(const struct map *map, uint64_t key)
{
	if (!key)
		return map->zero_key_value;
	return map->capacity ? probe(map->slots, map->capacity, key)->value : 0;
}

uint64_t *map_at(struct map *map, uint64_t key)
{
	if (!key) {
		map->count += !map->has_zero_key;
		map->has_zero_key = true;
		return &map->zero_key_value;
	}
	if (map->count >= map->capacity / 4 * 3)
		grow(map);

	struct map_slot *slot = probe(map->slots, map->capacity, key);
	map->count += !slot->key;
	slot->key = key;
	return &slot->value;
}
