/*
 * Numbers the prefixes of paths in the order in which they are met, as file formats list call
 * stacks: each prefix is a shorter one and one more id. A zeroed one is empty. Not thread-safe.
 */
#pragma once

#include "base/array.h"
#include "base/map.h"

/* The number of the empty path. The others count from 1, and each comes after its parent. */
enum { PREFIX_EMPTY = 0 };

struct prefix {
	uint32_t parent;
	uint32_t id;
};

struct prefix_table {
	ARRAY(struct prefix) prefixes;
	struct map numbers;
};

void prefix_table_deinit(struct prefix_table *table);

/* The number of the parent's path with `id` appended. */
uint32_t prefix_table_add(struct prefix_table *table, uint32_t parent, uint32_t id);

/* Also the highest number. */
static inline size_t prefix_table_count(const struct prefix_table *table)
{
	return table->prefixes.count;
}

/* Not for the empty path. */
static inline struct prefix prefix_table_get(const struct prefix_table *table, size_t number)
{
	return table->prefixes.items[number - 1];
}
