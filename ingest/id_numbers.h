/* Numbers pids and tids densely, so that one hash table serves every array that is kept by id. */
#pragma once

#include "base/map.h"

/* Zeroed is empty. */
struct id_numbers {
	struct map plus_one;
};

static inline void id_numbers_deinit(struct id_numbers *numbers)
{
	map_deinit(&numbers->plus_one);
}

/* SIZE_MAX, which is past the end of any array, for an id that has not been added. */
static inline size_t id_numbers_find(const struct id_numbers *numbers, int32_t id)
{
	return (size_t)map_get(&numbers->plus_one, (uint32_t)id) - 1;
}

static inline size_t id_numbers_add(struct id_numbers *numbers, int32_t id)
{
	uint64_t *plus_one = map_at(&numbers->plus_one, (uint32_t)id);

	if (!*plus_one)
		*plus_one = numbers->plus_one.count;
	return *plus_one - 1;
}
