/*
 * The hot loop of a comparison. A row with variance spans several cache lines, so the samples of
 * one time block gather here first, in half a line for each row. A zeroed one is empty.
 */
#pragma once

#include "query/row_table.h"

struct recent_sum {
	__uint128_t squares;
	uint64_t weight;
	uint32_t samples;
	uint32_t last_sample; /* so that recursion counts a sample once; 0 while the sum is empty */
};

struct recent_sums {
	ARRAY(struct recent_sum) by_row[MEASURE_COUNT];
	ARRAY(uint32_t) rows; /* that have a total here */
	uint32_t samples;
	unsigned block;
};

void recent_sums_deinit(struct recent_sums *recent);

/*
 * Adds a sample that is no wait to the total of each row, and to the self cost of the first. It
 * stands for 1 to UINT32_MAX samples. The table has variance, and its weights must not overflow.
 */
void recent_sums_add(struct recent_sums *recent, struct row_table *table, const uint32_t *rows,
		     size_t count, const struct sample *sample, unsigned block);
/* Moves all to the table. */
void recent_sums_settle(struct recent_sums *recent, struct row_table *table);
