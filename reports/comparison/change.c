#include "reports/comparison/change.h"

#include <math.h>

#include <string.h>

#include "query/statistics/corrections.h"

static bool is_in_every_run(const struct side *side, struct quantity cost)
{
	array_for_each (run, &side->runs)
		if (!row_table_sums(&(*run)->tables[cost.metric].rows, cost.row, cost.measure)
			     ->cost.samples)
			return false;
	return side->runs.count > 1;
}

/*
 * How much such a row varies between the runs that have it casts no doubt on its being there. What
 * is left to chance is that all its samples fell on one side.
 */
static void test_all_or_none(const struct comparison *comparison, struct quantity cost,
			     struct row_change *change)
{
	bool is_in_base = change->samples[SIDE_BASE];
	const struct side *with = &comparison->sides[is_in_base ? SIDE_BASE : SIDE_HEAD];
	const struct side *without = &comparison->sides[is_in_base ? SIDE_HEAD : SIDE_BASE];

	if (!comparison_can_subtract(comparison) || (is_in_base && change->samples[SIDE_HEAD]) ||
	    !is_in_every_run(with, cost))
		return;

	/* The sides may differ in their rate of sampling, or in the work that they do. */
	double samples = (double)side_total(with).samples, work = 1 / side_scale(with);
	double part = fmax(samples / (samples + (double)side_total(without).samples),
			   work / (work + 1 / side_scale(without)));
	struct sums sums = side_sums(with, cost.metric, cost.row, cost.measure);

	change->is_all_or_none = true;
	change->p = fmin(change->p, 2 * pow(part, sums_effective_samples(&sums)));
}

struct row_change change_measure(const struct comparison *comparison, size_t metric,
				 struct row_key row, enum row_measure measure)
{
	const struct side *base = &comparison->sides[SIDE_BASE];
	const struct side *head = &comparison->sides[SIDE_HEAD];
	struct quantity cost = {
		.kind = QUANTITY_COST, .metric = metric, .row = row, .measure = measure
	};
	struct row_change change = { .row = row,
				     .contrast = comparison_contrast(comparison, cost) };

	change.samples[SIDE_HEAD] = side_sums(head, metric, row, measure).cost.samples;
	if (comparison_can_subtract(comparison))
		change.samples[SIDE_BASE] = side_sums(base, metric, row, measure).cost.samples;
	change.p = 2 * (change_amount(&change) > 0 ? contrast_p_above(&change.contrast) :
						     contrast_p_below(&change.contrast));
	test_all_or_none(comparison, cost, &change);
	change.q = change.p;
	change.is_significant = change.q < comparison->alpha;
	return change;
}

static void measure_new_rows(const struct comparison *comparison, size_t metric,
			     enum row_measure measure, const struct row_table *rows,
			     struct interner *seen, change_list *changes)
{
	for (size_t i = 0; i < row_table_count(rows); i++) {
		struct row_key row = row_table_key(rows, i);

		if (interner_add(seen, row.ids, row.length * sizeof(*row.ids)) == changes->count)
			array_push(changes, change_measure(comparison, metric, row, measure));
	}
}

change_list changes_measure(const struct comparison *comparison, size_t metric,
			    enum row_measure measure)
{
	struct interner seen = { 0 };
	change_list changes = { 0 };

	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		array_for_each (run, &comparison->sides[name].runs)
			measure_new_rows(comparison, metric, measure, &(*run)->tables[metric].rows,
					 &seen, &changes);
	interner_deinit(&seen);
	return changes;
}

static bool has_samples(const struct row_change *change)
{
	return change->samples[SIDE_BASE] || change->samples[SIDE_HEAD];
}

void changes_correct(change_list *changes, double alpha)
{
	AUTO_FREE double *p = mem_zeroed(changes->count, sizeof(*p));
	size_t count = 0;

	/* The own cost of a function that only calls others is no test. */
	array_for_each (change, changes)
		if (has_samples(change))
			p[count++] = change->p;

	AUTO_FREE double *q = benjamini_hochberg(p, count);
	count = 0;
	array_for_each (change, changes) {
		change->q = has_samples(change) ? q[count++] : 1;
		change->is_significant = change->q < alpha;
	}
}

bool change_has_known_noise(const struct row_change *change)
{
	return !isinf(change->contrast.base.variance) && !isinf(change->contrast.head.variance);
}

double change_percent(const struct row_change *change)
{
	double amount = change_amount(change);
	return amount == 0 ? 0 : 100 * amount / change->contrast.base.mean;
}

struct interval change_interval(const struct row_change *change, double alpha)
{
	return contrast_difference_interval(&change->contrast, alpha / 2, alpha / 2);
}

struct interval change_percent_interval(const struct row_change *change, double alpha)
{
	struct interval ratio = contrast_ratio_interval(&change->contrast, alpha / 2, alpha / 2);
	return (struct interval){ 100 * (ratio.low - 1), 100 * (ratio.high - 1) };
}

const char *change_direction(const struct row_change *change)
{
	if (change_amount(change) == 0)
		return "same";
	if (!change->samples[SIDE_BASE])
		return "appeared";
	if (!change->samples[SIDE_HEAD])
		return "vanished";
	return change_amount(change) > 0 ? "grew" : "shrank";
}

int change_compare_rows(const struct row_change *a, const struct row_change *b,
			const struct frame_table *stable)
{
	for (size_t i = 0; i < a->row.length && i < b->row.length; i++) {
		int order = strcmp(frame_table_name(stable, a->row.ids[i]),
				   frame_table_name(stable, b->row.ids[i]));
		if (order)
			return order;
	}
	return COMPARE(a->row.length, b->row.length);
}
