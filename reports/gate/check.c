#include "reports/gate/check.h"

#include <math.h>

#include "base/str.h"
#include "reports/comparison/change.h"

const char *gate_verdict_name(enum gate_verdict verdict)
{
	static const char *const names[] = { "pass", "inconclusive", "fail" };
	return names[verdict];
}

const char *check_key(const struct check *check)
{
	return limit_key(check->is_floored ? LIMIT_FLOOR : check->kind);
}

static bool is_ratio(const struct check *check)
{
	return limit_is_on_growth(check->kind) && !check->is_floored;
}

bool check_is_in_percent(const struct check *check)
{
	return is_ratio(check) || limit_is_on_share(check->kind);
}

/* What turns a number of its contrast into one that is shown. */
static double scale_of(const struct check *check)
{
	return limit_is_on_share(check->kind) ? 100 : 1;
}

/* The test is whether this contrast is above 0. */
static struct contrast excess_of(const struct check *check, double added)
{
	struct contrast contrast = check->contrast;

	contrast.head.mean += added - check->offset;
	return contrast;
}

/* In the terms of the check's contrast. */
static double floor_of(const struct comparison *comparison, const struct gate_rule *rule,
		       enum limit_kind kind)
{
	const struct limit *floor = &rule->limits[LIMIT_FLOOR];
	struct quantity whole = { .kind = rule->measures_elapsed ? QUANTITY_ELAPSED :
								   QUANTITY_WHOLE,
				  .metric = rule->metric };
	double total = side_estimate(&comparison->sides[SIDE_BASE], whole).mean;
	double cost = str_equal(floor->unit, "%") ? total * floor->value / 100 : floor->value;

	return limit_is_on_share(kind) && total > 0 ? cost / total : cost;
}

static void measure_growth(struct check *check, const struct comparison *comparison,
			   const struct gate_rule *rule, struct quantity quantity,
			   struct quantity unplaced)
{
	struct contrast broken = comparison_contrast(comparison, unplaced);

	check->unplaced =
		(struct estimate){ .mean = fmax(broken.head.mean - broken.base.mean, 0),
				   .variance = broken.head.variance + broken.base.variance };
	check->contrast = comparison_contrast(comparison, quantity);
	if (!comparison_can_subtract(comparison))
		return;

	double base = check->contrast.base.mean, head = check->contrast.head.mean;
	double floor =
		rule->limits[LIMIT_FLOOR].entry ? floor_of(comparison, rule, check->kind) : 0;

	check->is_floored = floor > fmax(base * check->limit / 100, 0);
	if (check->is_floored) {
		check->offset = floor;
		check->limit = check->offset * scale_of(check);
		check->value = (head - base) * scale_of(check);
	} else {
		check->contrast.ratio = 1 + check->limit / 100;
		check->value = head == base ? 0 : 100 * (head - base) / base;
	}
}

struct check check_measure(const struct comparison *comparison, const struct gate_rule *rule,
			   enum limit_kind kind)
{
	const struct side *head = &comparison->sides[SIDE_HEAD];
	bool is_share = limit_is_on_share(kind);
	struct quantity quantity = { .kind = is_share ? QUANTITY_SHARE : QUANTITY_COST,
				     .metric = rule->metric };
	struct quantity unplaced = { .kind = is_share ? QUANTITY_UNPLACED_SHARE :
							QUANTITY_UNPLACED_COST,
				     .metric = rule->metric };
	struct check check = { .kind = kind,
			       .unit = comparison_event(comparison)->unit,
			       .limit = rule->limits[kind].value,
			       .value = NAN,
			       .interval = { NAN, NAN },
			       .verdict = GATE_INCONCLUSIVE };

	if (rule->measures_elapsed) {
		quantity.kind = QUANTITY_ELAPSED;
		check.unit = "ns";
	}
	if (limit_is_on_growth(kind)) {
		measure_growth(&check, comparison, rule, quantity, unplaced);
	} else {
		check.contrast = (struct contrast){ .base = estimate_exact(0),
						    .head = side_estimate(head, quantity),
						    .ratio = 1 };
		check.offset = check.limit / scale_of(&check);
		check.value = check.contrast.head.mean * scale_of(&check);
		check.unplaced = side_estimate(head, unplaced);
	}
	/* One run of a budget is as noisy as the base's runs show. */
	if (kind == LIMIT_COST)
		check.contrast.head = comparison_contrast(comparison, quantity).head;

	struct contrast excess = excess_of(&check, 0);
	check.p = contrast_p_above(&excess);
	return check;
}

static struct interval interval_of(const struct check *check, double low_chance, double high_chance)
{
	if (is_ratio(check)) {
		struct interval ratio =
			contrast_ratio_interval(&check->contrast, low_chance, high_chance);
		return (struct interval){ 100 * (ratio.low - 1), 100 * (ratio.high - 1) };
	}

	struct contrast excess = excess_of(check, 0);
	struct interval over = contrast_difference_interval(&excess, low_chance, high_chance);
	double most = limit_is_on_share(check->kind) ? 100 : INFINITY;
	return (struct interval){ fmax(check->limit + over.low * scale_of(check),
				       check->is_floored ? -most : 0),
				  fmin(check->limit + over.high * scale_of(check), most) };
}

/* A pass must hold with all that broken stacks could add. */
static void allow_for_broken_stacks(struct check *check, double level, bool is_nothing,
				    struct arena *texts)
{
	struct contrast worst = excess_of(check, check->unplaced.mean);
	bool is_within = is_nothing ? contrast_t(&worst) <= 0 : contrast_p_below(&worst) < level;

	if (check->unplaced.mean <= 0 || is_within ||
	    (check->kind == LIMIT_SHARE && check->limit >= 100))
		return;
	check->verdict = GATE_INCONCLUSIVE;
	check->reserve = arena_printf(
		texts, "%s%s is in broken stacks, and could belong to this rule",
		limit_is_on_share(check->kind) ?
			arena_printf(texts, "%.2f%% of the cost", 100 * check->unplaced.mean) :
			units_cost(check->unplaced.mean, check->unit).text,
		limit_is_on_growth(check->kind) ? " more than before" : "");
	worst.head.variance += check->unplaced.variance;
	check->is_open = contrast_p_above(&worst) >= level;
}

void check_decide(struct check *check, double fail_level, double pass_level, bool is_nothing,
		  struct arena *texts)
{
	struct contrast excess = excess_of(check, 0);

	check->interval = is_nothing ? (struct interval){ check->value, check->value } :
				       interval_of(check, fail_level, pass_level);
	if (check->interval.low > check->limit && !is_nothing) {
		check->verdict = GATE_FAIL;
	} else if (check->interval.high <= check->limit || is_nothing) {
		check->verdict = GATE_PASS;
		allow_for_broken_stacks(check, pass_level, is_nothing, texts);
	} else {
		check->is_open = true;
		check->runs_needed = contrast_runs_needed(&excess, fail_level, pass_level);
	}
}
