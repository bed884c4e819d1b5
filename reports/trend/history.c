#include "reports/trend/history.h"

#include <math.h>

#include "reports/comparison/change.h"
#include "reports/comparison/comparability.h"
#include "reports/wording.h"

/* A step is explained by at most so many points on each side of it. */
enum { EXPLAINING_POINTS = 8 };

/* The runs of these points, which it borrows. */
static struct side side_of(const struct trend *trend, size_t first, size_t last)
{
	const struct side *all = &trend->comparison.sides[SIDE_HEAD];
	const struct trend_point *from = &trend->points.items[first];
	const struct trend_point *to = &trend->points.items[last];

	return (struct side){ .runs = { .items = all->runs.items + from->first_run,
					.count = to->first_run + to->run_count - from->first_run },
			      .per = all->per,
			      .is_per_range = all->is_per_range };
}

static struct trend_value measure_point(const struct trend *trend, const struct gate_rule *rule,
					size_t point, reading_list *readings)
{
	struct side side = side_of(trend, point, point);
	struct quantity cost = { .kind = rule->measures_elapsed ? QUANTITY_ELAPSED : QUANTITY_COST,
				 .metric = rule->metric };
	struct quantity share = { .kind = QUANTITY_SHARE, .metric = rule->metric };
	AUTO_FREE struct reading *costs = side_readings(&side, cost);
	AUTO_FREE struct reading *shares = side_readings(&side, share);
	struct trend_value value = { .least = NAN, .most = NAN };

	for (size_t i = 0; i < side.runs.count; i++) {
		const struct run *run = side.runs.items[i];
		AUTO_FREE char *lack = gate_rule_find_lack(rule, run);

		if (lack || !run_total(run)->cost.samples)
			continue;
		array_push(readings, costs[i]);
		value.mean += costs[i].value;
		value.share += shares[i].value;
		value.least = fmin(value.least, costs[i].value);
		value.most = fmax(value.most, costs[i].value);
	}

	double runs = readings->count ? (double)readings->count : NAN;
	value.mean /= runs;
	value.share = rule->measures_elapsed ? NAN : 100 * value.share / runs;
	return value;
}

/* The function whose own change is over half of the rule's, and beyond noise. */
static const char *find_function(const struct trend *trend, const struct gate_rule *rule,
				 struct side before, struct side after)
{
	struct comparison view = { .sides = { before, after }, .alpha = trend->comparison.alpha };
	struct row_change whole =
		change_measure(&view, rule->blame_metric, (struct row_key){ 0 }, MEASURE_TOTAL);
	change_list rows = changes_measure(&view, rule->blame_metric, MEASURE_TOTAL);
	const struct frame_table *names = comparison_names(&trend->comparison);
	const struct row_change *most = NULL;
	double sign = change_amount(&whole) < 0 ? -1 : 1;

	array_for_each (row, &rows) {
		double lead = sign * (change_amount(row) -
				      (most ? change_amount(most) : change_amount(&whole) / 2));

		if ((row->is_significant || !change_has_known_noise(row)) &&
		    (lead > 0 || (most && lead == 0 && change_compare_rows(row, most, names) < 0)))
			most = row;
	}

	const char *name = most ? frame_table_name(names, most->row.ids[0]) : NULL;
	array_free(&rows);
	return name;
}

static const char *find_doubt(struct trend *trend, const struct trend_change *step)
{
	struct warnings doubts = { 0 };

	comparability_check(side_of(trend, step->first, step->first).runs.items[0],
			    side_of(trend, step->last, step->last).runs.items[0], &doubts);

	const char *doubt =
		doubts.list.count ? warning_fact(doubts.list.items, &trend->texts) : NULL;
	warnings_deinit(&doubts);
	return doubt;
}

static const struct trend_stretch *stretch_at(const struct trend_course *course, size_t point)
{
	const struct trend_stretch *stretch = course->stretches.items;

	while (stretch->last < point)
		stretch++;
	return stretch;
}

static struct change_cause find_cause(struct trend *trend, const struct rule_history *history,
				      const struct trend_change *change)
{
	size_t first = change->first, last = change->last, more = EXPLAINING_POINTS - 1;
	struct change_cause cause = { 0 };
	struct side before, after;

	if (change->kind == CHANGE_SPIKE)
		return cause;
	if (change->kind == CHANGE_STEP) {
		size_t from = stretch_at(&history->course, first)->first;
		size_t to = stretch_at(&history->course, last)->last;

		before = side_of(trend, first - MIN(first - from, more), first);
		after = side_of(trend, last, last + MIN(to - last, more));
	} else {
		more = MIN(more, (last - first) / 3);
		before = side_of(trend, first, first + more);
		after = side_of(trend, last - more, last);
	}
	cause.doubt = find_doubt(trend, change);
	if (!history->rule->measures_elapsed)
		cause.function = find_function(trend, history->rule, before, after);
	return cause;
}

struct rule_history history_find(struct trend *trend, const struct gate_rule *rule)
{
	size_t count = trend->points.count;
	AUTO_FREE reading_list *readings = mem_zeroed(count, sizeof(*readings));
	struct rule_history history = {
		.rule = rule,
		.unit = rule->measures_elapsed ? "ns" : comparison_event(&trend->comparison)->unit,
	};

	for (size_t i = 0; i < count; i++)
		array_push(&history.values, measure_point(trend, rule, i, &readings[i]));
	/* The rules are one family of tests. */
	history.course = course_find(readings, count,
				     trend->comparison.alpha / (double)trend->rules.list.count);
	array_for_each (change, &history.course.changes)
		array_push(&history.causes, find_cause(trend, &history, change));
	for (size_t i = 0; i < count; i++)
		array_free(&readings[i]);
	return history;
}

void history_deinit(struct rule_history *history)
{
	array_free(&history->values);
	array_free(&history->causes);
	course_deinit(&history->course);
}

bool history_has_cost(const struct rule_history *history)
{
	array_for_each (value, &history->values)
		if (value->mean > 0)
			return true;
	return false;
}

struct trend_change history_overall(const struct rule_history *history)
{
	const struct trend_course *course = &history->course;

	if (!course->stretches.count)
		return (struct trend_change){ .before = NAN, .after = NAN };
	/* No course can be fitted, and a level one would read as no change. */
	if (isnan(course->noise))
		return (struct trend_change){ .before = history->values.items[0].mean,
					      .after = array_last(&history->values)->mean };
	return (struct trend_change){ .before = course->stretches.items[0].start,
				      .after = array_last(&course->stretches)->end };
}

double trend_change_percent(const struct trend_change *change)
{
	return change->after == change->before ? 0 : 100 * (change->after / change->before - 1);
}
