#include "base/prefix_table.h"

void prefix_table_deinit(struct prefix_table *table)
{
	array_free(&table->prefixes);
	map_deinit(&table->numbers);
}

uint32_t prefix_table_add(struct prefix_table *table, uint32_t parent, uint32_t id)
{
	uint64_t *number = map_at(&table->numbers, map_pair(parent, id));

	if (!*number) {
		if (table->prefixes.count == UINT32_MAX - 1)
			mem_exhausted();
		array_push(&table->prefixes, (struct prefix){ parent, id });
		*number = table->prefixes.count;
	}
	return (uint32_t)*number;
}
