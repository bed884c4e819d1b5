#include "query/recent_sums.h"

void recent_sums_deinit(struct recent_sums *recent)
{
	for (enum row_measure measure = 0; measure < MEASURE_COUNT; measure++)
		array_free(&recent->by_row[measure]);
	array_free(&recent->rows);
}

static void settle_sum(struct recent_sum *from, struct cost *cost, struct sums *sums,
		       unsigned block)
{
	struct cost added = { .samples = from->samples, .weight = from->weight };

	if (!added.samples)
		return;
	cost_add(cost, added);
	cost_add(&sums->cost, added);
	sums->squares += from->squares;
	if (sums->blocks)
		sums->blocks[block] = saturating_add(sums->blocks[block], added.weight);
	*from = (struct recent_sum){ 0 };
}

void recent_sums_settle(struct recent_sums *recent, struct row_table *table)
{
	array_for_each (row, &recent->rows) {
		struct row_costs *costs = row_table_costs(table, *row);
		struct sums *sums = &table->sums.items[(size_t)*row * MEASURE_COUNT];

		settle_sum(&recent->by_row[MEASURE_SELF].items[*row], &costs->self,
			   &sums[MEASURE_SELF], recent->block);
		settle_sum(&recent->by_row[MEASURE_TOTAL].items[*row], &costs->total,
			   &sums[MEASURE_TOTAL], recent->block);
	}
	recent->rows.count = recent->samples = 0;
}

void recent_sums_add(struct recent_sums *recent, struct row_table *table, const uint32_t *rows,
		     size_t count, const struct sample *sample, unsigned block)
{
	const uint32_t samples = (uint32_t)sample->cost.samples;
	const uint64_t weight = sample->cost.weight;
	const __uint128_t squares = sample_squares(sample);

	if (block != recent->block || samples > UINT32_MAX - recent->samples)
		recent_sums_settle(recent, table);
	if (recent->by_row[MEASURE_SELF].count < row_table_count(table)) {
		array_extend(&recent->by_row[MEASURE_SELF], row_table_count(table));
		array_extend(&recent->by_row[MEASURE_TOTAL], row_table_count(table));
	}
	recent->block = block;

	const uint32_t serial = recent->samples += samples;
	struct recent_sum *self = &recent->by_row[MEASURE_SELF].items[*rows];
	struct recent_sum *totals = recent->by_row[MEASURE_TOTAL].items;

	self->samples += samples;
	self->weight += weight;
	self->squares += squares;
	for (const uint32_t *row = rows; row < rows + count; row++) {
		struct recent_sum *total = &totals[*row];
		/* All ones the first time. Under recursion a branch here would be unpredictable. */
		int64_t mask = -(int64_t)(total->last_sample != serial);

		if (!total->last_sample)
			array_push(&recent->rows, *row);
		total->last_sample = serial;
		total->samples += samples & (uint32_t)mask;
		total->weight += weight & (uint64_t)mask;
		total->squares += squares & (__uint128_t)mask;
	}
}
