#include "reports/comparison/metric_table.h"

static struct sums empty_sums(struct ledger *ledger, bool has_blocks)
{
	static const uint64_t zeros[TIME_BLOCKS];

	return (struct sums){ .blocks = has_blocks ?
						arena_copy(&ledger->blocks, zeros, sizeof(zeros)) :
						NULL };
}

void ledger_init(struct ledger *ledger, bool has_blocks)
{
	*ledger = (struct ledger){ 0 };
	ledger->whole = empty_sums(ledger, has_blocks);
	ledger->matched = empty_sums(ledger, has_blocks);
}

void ledger_deinit(struct ledger *ledger)
{
	interner_deinit(&ledger->rows);
	array_free(&ledger->sums);
	paths_deinit(&ledger->stacks);
	arena_deinit(&ledger->blocks);
}

uint32_t ledger_row(struct ledger *ledger, const uint32_t *ids, size_t length)
{
	uint32_t row = interner_add(&ledger->rows, ids, length * sizeof(*ids));

	if (row == ledger->sums.count)
		array_push(&ledger->sums, empty_sums(ledger, ledger->whole.blocks));
	return row;
}

const struct sums *ledger_find(const struct ledger *ledger, struct path row)
{
	static const struct sums nothing;

	if (!row.length)
		return &ledger->matched;

	uint32_t index = interner_find(&ledger->rows, row.ids, row.length * sizeof(*row.ids));
	return index == INTERNER_ABSENT ? &nothing : &ledger->sums.items[index];
}

void ledger_merge(struct ledger *into, struct ledger *from)
{
	sums_merge(&into->whole, &from->whole);
	sums_merge(&into->matched, &from->matched);
	for (size_t i = 0; i < from->sums.count; i++) {
		const struct interned *path = &from->rows.entries.items[i];
		uint32_t row = ledger_row(into, path->bytes, path->size / sizeof(uint32_t));

		sums_merge(&into->sums.items[row], &from->sums.items[i]);
	}
	paths_merge(&into->stacks, &from->stacks);
}
