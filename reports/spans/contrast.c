#include "reports/spans/contrast.h"

double contrast_per_range(const struct contrast *contrast, size_t side, struct cost cost)
{
	return contrast->counts[side] ? (double)cost.weight / (double)contrast->counts[side] : 0;
}

static int compare_rows(const void *left, const void *right)
{
	const struct contrast_row *a = left, *b = right;
	int order = COMPARE(contrast_score(b), contrast_score(a));

	if (!order)
		order = COMPARE(b->extra_self, a->extra_self);
	return order ? order : COMPARE(a->function, b->function);
}

void contrast_rank(struct contrast *contrast)
{
	tally_rows_init(&contrast->functions, &contrast->tally, true);
	tally_rows_sort(&contrast->functions);
	if (!contrast->counts[SIDE_USUAL])
		return;

	array_for_each (function, &contrast->functions.list) {
		const struct tally_cost *slow = &function->costs[SIDE_SLOW];
		const struct tally_cost *usual = &function->costs[SIDE_USUAL];
		struct contrast_row row = {
			.function = function,
			.slow = contrast_per_range(contrast, SIDE_SLOW, slow->total),
			.usual = contrast_per_range(contrast, SIDE_USUAL, usual->total),
			.extra_self = contrast_per_range(contrast, SIDE_SLOW, slow->self) -
				      contrast_per_range(contrast, SIDE_USUAL, usual->self),
		};

		row.extra = row.slow - row.usual;
		if (row.extra > 0)
			array_push(&contrast->rows, row);
	}
	array_sort(&contrast->rows, compare_rows);
}

void contrast_deinit(struct contrast *contrast)
{
	array_free(&contrast->rows);
	tally_rows_deinit(&contrast->functions);
	tally_deinit(&contrast->tally);
}
