#include "reports/comparison/metric_table.h"

static struct sums empty_sums(struct metric_table *metric_table, bool has_blocks)
{
	static const uint64_t zeros[TIME_BLOCKS];

	return (struct sums){ .blocks = has_blocks ? arena_copy(&metric_table->blocks, zeros,
								sizeof(zeros)) :
						     NULL };
}

void metric_table_init(struct metric_table *metric_table, bool has_blocks)
{
	*metric_table = (struct metric_table){ 0 };
	metric_table->whole = empty_sums(metric_table, has_blocks);
	metric_table->matched = empty_sums(metric_table, has_blocks);
}

void metric_table_deinit(struct metric_table *metric_table)
{
	interner_deinit(&metric_table->rows);
	array_free(&metric_table->sums);
	paths_deinit(&metric_table->stacks);
	arena_deinit(&metric_table->blocks);
}

uint32_t metric_table_row(struct metric_table *metric_table, const uint32_t *ids, size_t length)
{
	uint32_t row = interner_add(&metric_table->rows, ids, length * sizeof(*ids));

	if (row == metric_table->sums.count)
		array_push(&metric_table->sums,
			   empty_sums(metric_table, metric_table->whole.blocks));
	return row;
}

const struct sums *metric_table_find(const struct metric_table *metric_table, struct path row)
{
	static const struct sums nothing;

	if (!row.length)
		return &metric_table->matched;

	uint32_t index = interner_find(&metric_table->rows, row.ids, row.length * sizeof(*row.ids));
	return index == INTERNER_ABSENT ? &nothing : &metric_table->sums.items[index];
}

void metric_table_merge(struct metric_table *into, struct metric_table *from)
{
	sums_merge(&into->whole, &from->whole);
	sums_merge(&into->matched, &from->matched);
	for (size_t i = 0; i < from->sums.count; i++) {
		const struct interned *path = &from->rows.entries.items[i];
		uint32_t row = metric_table_row(into, path->bytes, path->size / sizeof(uint32_t));

		sums_merge(&into->sums.items[row], &from->sums.items[i]);
	}
	paths_merge(&into->stacks, &from->stacks);
}
