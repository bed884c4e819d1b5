#include "reports/spans/excess.h"

double excess_per_range(const struct slow_excess *excess, size_t side, uint64_t sum)
{
	return excess->counts[side] ? (double)sum / (double)excess->counts[side] : 0;
}

double excess_between(const struct slow_excess *excess, uint64_t slow, uint64_t usual)
{
	return excess_per_range(excess, SIDE_SLOW, slow) -
	       excess_per_range(excess, SIDE_USUAL, usual);
}

static int compare_rows(const void *left, const void *right)
{
	const struct excess_row *a = left, *b = right;
	int order = COMPARE(b->score, a->score);

	if (!order)
		order = COMPARE(b->extra_self, a->extra_self);
	return order ? order : COMPARE(a->function, b->function);
}

/* Where other threads sleep in usual ranges too, they only sleep longer in a longer range. */
static struct row_costs blamed_costs(const struct frame_row *function)
{
	struct row_costs costs = function->costs[SIDE_SLOW];

	if (!function->costs[SLOT_USUAL_SLEEP].total.samples) {
		cost_add(&costs.self, function->costs[SLOT_AWAITED].self);
		cost_add(&costs.total, function->costs[SLOT_AWAITED].total);
	}
	return costs;
}

/*
 * A mere caller of the culprit has the same extra cost, but less of its cost is extra. One that
 * holds nearly all of a usual range, such as main, has that of every culprit, so only its own
 * counts.
 */
static void score_rows(struct slow_excess *excess)
{
	const double nearly_all = 0.9;
	double most = 0;

	array_for_each (row, &excess->rows)
		most = MAX(most, row->usual);
	array_for_each (row, &excess->rows)
		row->score =
			excess_novelty(row) *
			(row->usual > nearly_all * most ? MAX(row->extra_self, 0) : row->extra);
}

void excess_rank(struct slow_excess *excess, const struct frame_table *frames)
{
	excess->functions.by_total = true;
	frame_rows_fill(&excess->functions, &excess->table, frames);
	frame_rows_sort(&excess->functions);
	if (!excess->counts[SIDE_USUAL])
		return;

	array_for_each (function, &excess->functions.list) {
		struct row_costs slow = blamed_costs(function);
		const struct row_costs *usual = &function->costs[SIDE_USUAL];
		struct excess_row row = {
			.function = function,
			.slow = excess_per_range(excess, SIDE_SLOW, slow.total.weight),
			.usual = excess_per_range(excess, SIDE_USUAL, usual->total.weight),
			.extra_self = excess_between(excess, slow.self.weight, usual->self.weight),
			.extra_waiting =
				excess_between(excess, slow.total.waiting, usual->total.waiting),
			.samples = slow.total.samples,
		};

		row.extra = row.slow - row.usual;
		if (row.extra > 0)
			array_push(&excess->rows, row);
	}
	score_rows(excess);
	array_sort(&excess->rows, compare_rows);
}

void excess_deinit(struct slow_excess *excess)
{
	array_free(&excess->rows);
	frame_rows_deinit(&excess->functions);
	row_table_deinit(&excess->table);
	frame_grouping_deinit(&excess->grouping);
}
