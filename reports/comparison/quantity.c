#include "reports/comparison/quantity.h"

#include <math.h>

#include "query/ranges/within.h"

/* About what the ends of a run are known to. */
static const double ELAPSED_RESOLUTION_NS = 1e6;

double run_units_of_work(const struct side *side, const struct run *run)
{
	if (side->is_per_range)
		return range_totals_divisor(run->query.result.ranges);
	return side->per > 0 ? side->per : 1;
}

double side_units_of_work(const struct side *side)
{
	double units = 0;

	array_for_each (run, &side->runs)
		units += run_units_of_work(side, *run);
	return units;
}

/* Nothing within one run tells how its length varies. */
static struct reading reading_of_elapsed(const struct run *run, double per)
{
	return (struct reading){ .value = (double)run->elapsed / per,
				 .sampling_variance = pow(ELAPSED_RESOLUTION_NS / per, 2),
				 .is_uncounted = true };
}

static struct reading reading_of_total(const struct run *run, double per)
{
	struct sums total = { 0 };

	sums_add(&total, &(struct sample){ .cost = run_total(run)->cost }, 0);
	return reading_of_cost(&total, &total, per);
}

/*
 * Waits are measured, not sampled, so several runs show all of their noise. In a single run their
 * number is the only guide to it.
 */
static struct sums noisy_part(const struct side *side, const struct sums *sums)
{
	struct sums copy = *sums;

	if (side->runs.count > 1)
		copy.squares -= copy.wait_squares;
	return copy;
}

static struct reading reading_of(const struct side *side, const struct run *run,
				 struct quantity quantity)
{
	const struct metric_table *table = &run->tables[quantity.metric];
	struct sums row =
		noisy_part(side, row_table_sums(&table->rows, quantity.row, quantity.measure));
	struct sums whole = noisy_part(side, &table->whole);
	struct sums unplaced = noisy_part(side, &table->unplaced);
	double per = run_units_of_work(side, run);

	switch (quantity.kind) {
	case QUANTITY_COST:
		return reading_of_cost(&row, &whole, per);
	case QUANTITY_SHARE:
		return reading_of_share(&row, &whole);
	case QUANTITY_UNPLACED_COST:
		return reading_of_cost(&unplaced, &whole, per);
	case QUANTITY_UNPLACED_SHARE:
		return reading_of_share(&unplaced, &whole);
	case QUANTITY_WHOLE:
		return reading_of_cost(&whole, &whole, per);
	case QUANTITY_TOTAL:
		return reading_of_total(run, per);
	default:
		return reading_of_elapsed(run, per);
	}
}

struct reading *side_readings(const struct side *side, struct quantity quantity)
{
	struct reading *readings = mem_zeroed(side->runs.count, sizeof(*readings));

	for (size_t i = 0; i < side->runs.count; i++) {
		readings[i] = reading_of(side, side->runs.items[i], quantity);
		readings[i].is_uncounted |= side->runs.items[i]->is_uncounted;
	}
	return readings;
}

struct estimate side_estimate(const struct side *side, struct quantity quantity)
{
	AUTO_FREE struct reading *readings = side_readings(side, quantity);

	return estimate_from_runs(readings, side->runs.count);
}

struct contrast comparison_contrast(const struct comparison *comparison, struct quantity quantity)
{
	const struct side *base = &comparison->sides[SIDE_BASE];
	const struct side *head = &comparison->sides[SIDE_HEAD];
	AUTO_FREE struct reading *of_head = side_readings(head, quantity);
	struct contrast contrast = { .base = estimate_exact(0),
				     .head = estimate_from_runs(of_head, head->runs.count),
				     .ratio = 1 };

	if (!comparison_can_subtract(comparison))
		return contrast;

	AUTO_FREE struct reading *of_base = side_readings(base, quantity);
	contrast.base = estimate_from_runs(of_base, base->runs.count);
	estimate_share_noise(&contrast.base, &contrast.head);
	if (comparison->is_paired)
		contrast_pair(&contrast, of_base, of_head, head->runs.count);
	return contrast;
}

bool side_has_elapsed(const struct side *side)
{
	array_for_each (run, &side->runs)
		if (!(*run)->elapsed)
			return false;
	return side->runs.count;
}

struct sums side_sums(const struct side *side, size_t metric, struct row_key row,
		      enum row_measure measure)
{
	struct sums all = { 0 };

	array_for_each (run, &side->runs) {
		struct sums sums = *row_table_sums(&(*run)->tables[metric].rows, row, measure);

		sums.blocks = NULL;
		sums_merge(&all, &sums);
	}
	return all;
}

struct cost side_total(const struct side *side)
{
	struct cost total = { 0 };

	array_for_each (run, &side->runs)
		cost_add(&total, run_total(*run)->cost);
	return total;
}

double side_scale(const struct side *side)
{
	return 1 / side_units_of_work(side);
}
