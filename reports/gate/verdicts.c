#include "reports/gate/verdicts.h"

#include <math.h>

#include "query/statistics/corrections.h"
#include "reports/wording.h"

enum { REASONS_MAX = 5 };

static const struct row_key ALL_MATCHED = { 0 };

const char *gate_verdict_name(enum gate_verdict verdict)
{
	static const char *const names[] = { "pass", "inconclusive", "fail" };
	return names[verdict];
}

static const char *find_missing_thread(struct gate *gate, size_t metric, enum side_name name)
{
	const struct pattern *thread = gate->comparison->plan.metrics[metric].thread;

	array_for_each (run, &gate->comparison->sides[name].runs)
		if (thread && !(*run)->tables[metric].whole.cost.samples)
			return arena_printf(&gate->texts, "%s has no samples of the thread %s",
					    profile_title((*run)->path), pattern_describe(thread));
	return NULL;
}

static const char *find_obstacle(struct gate *gate, size_t metric, const struct check *check)
{
	const struct comparison *comparison = gate->comparison;
	bool needs_base = check->kind == LIMIT_INCREASE;
	const struct warnings *doubts = needs_base ? &comparison->doubts : &comparison->head_doubts;
	const char *missing = find_missing_thread(gate, metric, SIDE_HEAD);

	if (doubts->list.count) {
		AUTO_FREE char *message = warning_message(doubts->list.items);
		return arena_strdup(&gate->texts, message);
	}
	if (missing)
		return missing;
	if (isinf(check->contrast.base.variance) || isinf(check->contrast.head.variance))
		return "the number of samples is unknown, and one run cannot show the noise";
	return needs_base ? find_missing_thread(gate, metric, SIDE_BASE) : NULL;
}

static struct check prepare_check(struct gate *gate, size_t metric, enum limit_kind kind)
{
	const struct judged_rule *judged = &gate->rules.items[metric];
	const struct side *head = &gate->comparison->sides[SIDE_HEAD];
	struct check check = { kind, judged->rule->limits[kind].value };

	if (kind == LIMIT_INCREASE) {
		check.contrast = judged->cost.contrast;
		check.contrast.ratio = 1 + check.limit / 100;
		check.value = comparison_can_subtract(gate->comparison) ?
				      change_percent(&judged->cost) :
				      NAN;
	} else if (kind == LIMIT_SHARE) {
		check.contrast = (struct contrast){ estimate_exact(check.limit / 100),
						    side_share(head, metric, ALL_MATCHED), 1 };
		check.value = 100 * check.contrast.head.mean;
	} else {
		check.contrast = (struct contrast){ estimate_exact(check.limit),
						    judged->cost.contrast.head, 1 };
		check.value = check.contrast.head.mean;
	}
	check.obstacle = find_obstacle(gate, metric, &check);
	check.p = check.obstacle ? NAN : contrast_p_above(&check.contrast);
	return check;
}

static void measure_rule(struct gate *gate, size_t metric)
{
	struct comparison *comparison = gate->comparison;
	struct judged_rule *judged = &gate->rules.items[metric];
	struct sums head =
		side_sums(&comparison->sides[SIDE_HEAD], metric, ALL_MATCHED, MEASURE_TOTAL);

	judged->cost = change_measure(comparison, metric, ALL_MATCHED, MEASURE_TOTAL);
	judged->effective_samples = sums_effective_samples(&head);
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++)
		if (comparison->sides[name].runs.count)
			judged->shares[name] =
				100 *
				side_share(&comparison->sides[name], metric, ALL_MATCHED).mean;
	for (enum limit_kind kind = LIMIT_INCREASE; kind < LIMIT_KIND_COUNT; kind++)
		if (judged->rule->limits[kind].entry)
			array_push(&judged->checks, prepare_check(gate, metric, kind));
	if (!head.cost.samples)
		warn(comparison_warnings(comparison), WARN_RULE_VANISHED,
		     .name = judged->rule->name);
}

static struct interval interval_of(const struct check *check, double low_chance, double high_chance)
{
	if (check->kind == LIMIT_INCREASE) {
		struct interval ratio =
			contrast_ratio_interval(&check->contrast, low_chance, high_chance);
		return (struct interval){ 100 * (ratio.low - 1), 100 * (ratio.high - 1) };
	}

	struct interval excess =
		contrast_difference_interval(&check->contrast, low_chance, high_chance);
	if (check->kind == LIMIT_SHARE)
		return (struct interval){ fmax(check->limit + 100 * excess.low, 0),
					  fmin(check->limit + 100 * excess.high, 100) };
	return (struct interval){ fmax(check->limit + excess.low, 0), check->limit + excess.high };
}

/*
 * One false failure fails the gate, so the lower end takes Holm's level. The gate passes only if
 * every check does, so a false pass is no likelier than for one, and the upper end needs none.
 */
static void decide(struct check *check, double holm_level, double alpha)
{
	check->interval = interval_of(check, holm_level, alpha);
	if (check->interval.low > check->limit)
		check->verdict = GATE_FAIL;
	else if (check->interval.high <= check->limit)
		check->verdict = GATE_PASS;
	else
		check->runs_needed = contrast_runs_needed(&check->contrast, holm_level, alpha);
}

static void decide_all(struct gate *gate)
{
	ARRAY(struct check *) family = { 0 };
	ARRAY(double) p = { 0 };

	array_for_each (judged, &gate->rules) {
		array_for_each (check, &judged->checks) {
			check->verdict = GATE_INCONCLUSIVE;
			check->interval = (struct interval){ NAN, NAN };
			if (check->obstacle)
				continue;
			array_push(&family, check);
			array_push(&p, check->p);
		}
	}

	AUTO_FREE double *levels = holm_levels(p.items, p.count, gate->comparison->alpha);
	for (size_t i = 0; i < family.count; i++)
		decide(family.items[i], levels[i], gate->comparison->alpha);
	array_free(&family);
	array_free(&p);
}

static int most_grown_first(const void *left, const void *right, void *stable)
{
	int order = COMPARE(change_amount(right), change_amount(left));
	return order ? order : change_compare_rows(left, right, stable);
}

static int largest_first(const void *left, const void *right, void *stable)
{
	const struct row_change *a = left;
	const struct row_change *b = right;
	int order = COMPARE(b->contrast.head.mean, a->contrast.head.mean);

	return order ? order : change_compare_rows(a, b, stable);
}

static void explain(const struct comparison *comparison, size_t metric, struct judged_rule *judged)
{
	change_list reasons = changes_measure(comparison, metric, MEASURE_TOTAL);
	size_t grown = 0;
	size_t present = 0;

	changes_correct(&reasons, comparison->alpha);
	array_for_each (reason, &reasons) {
		grown += change_amount(reason) > 0;
		present += reason->samples[SIDE_HEAD] > 0;
	}
	judged->reasons_grew = grown && comparison_can_subtract(comparison);
	judged->reasons_are_callees = comparison->plan.metrics[metric].kind == METRIC_CALLEES;
	if (reasons.count)
		qsort_r(reasons.items, reasons.count, sizeof(*reasons.items),
			judged->reasons_grew ? most_grown_first : largest_first,
			comparison_names(comparison));
	reasons.count = MIN(judged->reasons_grew ? grown : present, (size_t)REASONS_MAX);
	judged->reasons = reasons;
}

static void sum_up(struct gate *gate, size_t metric)
{
	struct judged_rule *judged = &gate->rules.items[metric];
	bool needs_reasons = false;

	array_for_each (check, &judged->checks) {
		judged->verdict = MAX(judged->verdict, check->verdict);
		needs_reasons |= !check->obstacle && check->value > check->limit;
	}
	gate->verdict = MAX(gate->verdict, judged->verdict);
	gate->counts[judged->verdict]++;
	if (needs_reasons)
		explain(gate->comparison, metric, judged);
}

bool gate_judge(struct gate *gate, struct comparison *comparison, const struct gate_rules *rules,
		struct error *err)
{
	*gate = (struct gate){ comparison };
	if (!gate_rules_check_unit(rules, comparison_event(comparison)->unit, err))
		return false;
	for (size_t i = 0; i < rules->list.count; i++) {
		const struct gate_rule *rule = &rules->list.items[i];

		if (!comparison_check_match(comparison, i, err))
			return error_wrap(err, "%s:%zu: [%s]", rules->file.path, rule->line,
					  rule->name);
		array_push(&gate->rules, (struct judged_rule){ rule });
		measure_rule(gate, i);
	}
	decide_all(gate);
	for (size_t i = 0; i < gate->rules.count; i++)
		sum_up(gate, i);
	return true;
}

void gate_deinit(struct gate *gate)
{
	array_for_each (judged, &gate->rules) {
		array_free(&judged->checks);
		array_free(&judged->reasons);
	}
	array_free(&gate->rules);
	arena_deinit(&gate->texts);
}
