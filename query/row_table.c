#include "query/row_table.h"

void row_table_init(struct row_table *table, size_t slots, enum row_detail detail)
{
	*table = (struct row_table){ .slots = slots, .detail = detail };
	table->matched = row_table_new_sums(table);
}

void row_table_deinit(struct row_table *table)
{
	interner_deinit(&table->keys);
	array_free(&table->costs);
	array_free(&table->sums);
	arena_deinit(&table->blocks);
}

struct sums row_table_new_sums(struct row_table *table)
{
	static const uint64_t zeros[TIME_BLOCKS];

	if (table->detail != ROWS_WITH_TIME_BLOCKS)
		return (struct sums){ 0 };
	return (struct sums){ .blocks = arena_copy(&table->blocks, zeros, sizeof(zeros)) };
}

uint32_t row_table_add(struct row_table *table, struct row_key key)
{
	size_t known = row_table_count(table);
	uint32_t row = interner_add(&table->keys, key.ids, key.length * sizeof(*key.ids));

	if (row < known)
		return row;
	array_extend(&table->costs, (known + 1) * table->slots);
	for (size_t i = 0; table->detail != ROWS_WITH_COST && i < MEASURE_COUNT; i++)
		array_push(&table->sums, row_table_new_sums(table));
	return row;
}

void row_table_merge_part(struct row_table *into, const struct row_table *from, size_t first,
			  size_t length)
{
	sums_merge(&into->matched, &from->matched);
	cost_add(&into->matched_broken, from->matched_broken);
	for (size_t added = 0; added < row_table_count(from); added++) {
		struct row_key key = row_table_key(from, added);

		if (key.length <= first)
			continue;

		size_t row = row_table_add(
			into, (struct row_key){ key.ids + first, MIN(key.length - first, length) });
		for (size_t slot = 0; slot < into->slots; slot++) {
			cost_add(&row_table_costs(into, row)[slot].self,
				 row_table_costs(from, added)[slot].self);
			cost_add(&row_table_costs(into, row)[slot].total,
				 row_table_costs(from, added)[slot].total);
		}
		for (size_t i = 0; into->detail != ROWS_WITH_COST && i < MEASURE_COUNT; i++)
			sums_merge(&into->sums.items[row * MEASURE_COUNT + i],
				   &from->sums.items[added * MEASURE_COUNT + i]);
	}
}

const struct sums *row_table_sums(const struct row_table *table, struct row_key key,
				  enum row_measure measure)
{
	static const struct sums nothing;

	if (!key.length)
		return &table->matched;

	uint32_t row = interner_find(&table->keys, key.ids, key.length * sizeof(*key.ids));
	return row == INTERNER_ABSENT ? &nothing :
					&table->sums.items[row * MEASURE_COUNT + measure];
}
