#include "reports/spans/excess.h"

double excess_per_range(const struct slow_excess *excess, size_t side, struct cost cost)
{
	return excess->counts[side] ? (double)cost.weight / (double)excess->counts[side] : 0;
}

static int compare_rows(const void *left, const void *right)
{
	const struct excess_row *a = left, *b = right;
	int order = COMPARE(excess_score(b), excess_score(a));

	if (!order)
		order = COMPARE(b->extra_self, a->extra_self);
	return order ? order : COMPARE(a->function, b->function);
}

void excess_rank(struct slow_excess *excess, const struct frame_table *frames)
{
	excess->functions.by_total = true;
	frame_rows_fill(&excess->functions, &excess->table, frames);
	frame_rows_sort(&excess->functions);
	if (!excess->counts[SIDE_USUAL])
		return;

	array_for_each (function, &excess->functions.list) {
		const struct row_costs *slow = &function->costs[SIDE_SLOW];
		const struct row_costs *usual = &function->costs[SIDE_USUAL];
		struct excess_row row = {
			.function = function,
			.slow = excess_per_range(excess, SIDE_SLOW, slow->total),
			.usual = excess_per_range(excess, SIDE_USUAL, usual->total),
			.extra_self = excess_per_range(excess, SIDE_SLOW, slow->self) -
				      excess_per_range(excess, SIDE_USUAL, usual->self),
		};

		row.extra = row.slow - row.usual;
		if (row.extra > 0)
			array_push(&excess->rows, row);
	}
	array_sort(&excess->rows, compare_rows);
}

void excess_deinit(struct slow_excess *excess)
{
	array_free(&excess->rows);
	frame_rows_deinit(&excess->functions);
	row_table_deinit(&excess->table);
	frame_grouping_deinit(&excess->grouping);
}
