#include "reports/gate/verdicts.h"

#include <math.h>

#include "query/statistics/corrections.h"
#include "reports/gate/stale_rules.h"
#include "reports/gate/workload.h"
#include "reports/wording.h"

static const char *message_of(struct gate *gate, const struct warning *warning)
{
	AUTO_FREE char *message = warning_message(warning);

	return arena_strdup(&gate->texts, message);
}

static const struct metric *metric_of(const struct gate *gate, const struct gate_rule *rule)
{
	return &gate->comparison->plan.metrics[rule->metric];
}

/* Why a side has nothing of what the rule measures; or NULL. */
static const char *find_lack(struct gate *gate, const struct gate_rule *rule, enum side_name name)
{
	array_for_each (run, &gate->comparison->sides[name].runs) {
		AUTO_FREE char *lack = gate_rule_find_lack(rule, *run);

		if (lack)
			return arena_strdup(&gate->texts, lack);
	}
	return NULL;
}

/*
 * A doubt about callers or names leaves a cost that needs neither as it is. Such a rule can still
 * fail: new work often lies in a library without frame pointers or symbols.
 */
static bool spoils(const struct gate *gate, const struct warning *doubt,
		   const struct gate_rule *rule)
{
	if (doubt->kind == WARN_UNLIKE_STACKS)
		return metric_of(gate, rule)->kind == METRIC_CALLEES;
	return rule->match ||
	       (doubt->kind != WARN_UNLIKE_NAMES && doubt->kind != WARN_UNLIKE_BINARY_NAMES);
}

static const struct warnings *doubts_of(const struct gate *gate, const struct check *check)
{
	return limit_is_on_growth(check->kind) ? &gate->comparison->doubts :
						 &gate->comparison->head_doubts;
}

static const char *find_obstacle(struct gate *gate, const struct gate_rule *rule,
				 const struct check *check)
{
	array_for_each (doubt, &doubts_of(gate, check)->list)
		if (spoils(gate, doubt, rule))
			return message_of(gate, doubt);

	const char *lack = find_lack(gate, rule, SIDE_HEAD);
	if (!lack && limit_is_on_growth(check->kind))
		lack = find_lack(gate, rule, SIDE_BASE);
	if (lack ||
	    (!isinf(check->contrast.base.variance) && !isinf(check->contrast.head.variance)))
		return lack;
	return rule->measures_elapsed ?
		       "one run cannot show how elapsed time varies" :
		       "the number of samples is unknown, and one run cannot show the noise";
}

static void measure_rule(const struct comparison *comparison, struct judged_rule *judged)
{
	const struct gate_rule *rule = judged->rule;
	struct quantity cost = { .kind = rule->measures_elapsed ? QUANTITY_ELAPSED : QUANTITY_COST,
				 .metric = rule->metric };
	struct quantity share = { .kind = QUANTITY_SHARE, .metric = rule->metric };

	judged->unit = rule->measures_elapsed ? "ns" : comparison_event(comparison)->unit;
	judged->cost = comparison_contrast(comparison, cost);
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		const struct side *side = &comparison->sides[name];
		struct sums sums =
			side_sums(side, rule->metric, (struct row_key){ 0 }, MEASURE_TOTAL);

		judged->samples[name] = sums.cost.samples;
		judged->shares[name] = side->runs.count ? 100 * side_estimate(side, share).mean : 0;
		if (name == SIDE_HEAD)
			judged->effective_samples = sums_effective_samples(&sums);
	}
}

static bool counts_waits(const struct gate *gate, const struct gate_rule *rule)
{
	return metric_of(gate, rule)->time == TIME_WAITING;
}

static void add_rule(struct gate *gate, const struct presence *presence,
		     const struct gate_rules *rules, const struct gate_rule *rule)
{
	struct judged_rule judged = { .rule = rule };
	/* All waits together can be none, and a recording without them says nothing of a pattern.
	 */
	bool may_be_empty = rule->measures_elapsed ||
			    (counts_waits(gate, rule) &&
			     (!rule->match || !comparison_event(gate->comparison)->has_waits));

	measure_rule(gate->comparison, &judged);
	if (!may_be_empty)
		judged.fault = stale_rule_find(presence, rules, rule, &gate->texts);
	for (enum limit_kind kind = LIMIT_INCREASE; kind < LIMIT_FLOOR; kind++) {
		if (!rule->limits[kind].entry)
			continue;

		struct check check = check_measure(gate->comparison, rule, kind);
		check.obstacle = judged.fault ? judged.fault : find_obstacle(gate, rule, &check);
		if (check.obstacle)
			check.p = NAN;
		if (judged.fault)
			check.verdict = GATE_FAIL;
		array_push(&judged.checks, check);
	}
	array_push(&gate->rules, judged);
}

/*
 * One false failure fails the gate, so the lower ends take Holm's levels. The gate passes only if
 * every check does, so a false pass is no likelier than for one, and the upper ends need none.
 */
static void decide_all(struct gate *gate, double alpha)
{
	ARRAY(double) p = { 0 };
	size_t tested = 0;

	array_for_each (judged, &gate->rules)
		array_for_each (check, &judged->checks)
			if (!check->obstacle)
				array_push(&p, check->p);

	AUTO_FREE double *levels = holm_levels(p.items, p.count, alpha);
	array_for_each (judged, &gate->rules) {
		bool is_nothing = !judged->samples[SIDE_HEAD] && gate_rule_is_of_sets(judged->rule);

		array_for_each (check, &judged->checks)
			if (!check->obstacle)
				check_decide(check, levels[tested++], alpha, is_nothing,
					     &gate->texts);
	}
	array_free(&p);
}

static bool has_rule_on_elapsed(const struct gate_rules *rules)
{
	array_for_each (rule, &rules->list)
		if (rule->measures_elapsed)
			return true;
	return false;
}

/* What does not spoil a check's numbers may still keep it from passing. */
static void withhold_passes(struct gate *gate, const struct gate_rules *rules, double alpha)
{
	bool is_certain =
		!has_rule_on_elapsed(rules) && workload_check_clock(gate->comparison, alpha);
	const struct warning *late =
		warnings_find(comparison_warnings(gate->comparison), WARN_UNEXPLAINED_TIME);

	array_for_each (judged, &gate->rules) {
		array_for_each (check, &judged->checks) {
			const struct warning *doubt = doubts_of(gate, check)->list.items;

			if (!doubts_of(gate, check)->list.count)
				doubt = limit_is_on_growth(check->kind) ? late : NULL;
			if (check->verdict != GATE_PASS || !doubt)
				continue;
			check->verdict = GATE_INCONCLUSIVE;
			check->reserve = message_of(gate, doubt);
			check->is_open = doubt == late && !is_certain;
		}
	}
}

static void sum_up(struct gate *gate, struct judged_rule *judged)
{
	const struct gate_rule *rule = judged->rule;
	bool is_open = false, seems_over = false, is_over_budget = false;

	array_for_each (check, &judged->checks) {
		bool is_over = !check->obstacle && check->value > check->limit;

		judged->verdict = MAX(judged->verdict, check->verdict);
		is_open |= check->is_open;
		seems_over |= is_over;
		is_over_budget |= is_over && !limit_is_on_growth(check->kind);
	}
	gate->verdict = MAX(gate->verdict, judged->verdict);
	gate->counts[judged->verdict]++;
	gate->open_count += is_open && judged->verdict != GATE_FAIL;
	if (seems_over && !rule->measures_elapsed) {
		judged->callees = blame_find(gate->comparison, rule->metric, is_over_budget);
		judged->functions =
			blame_find(gate->comparison, rule->blame_metric, is_over_budget);
	}
}

bool gate_judge(struct gate *gate, struct comparison *comparison, const struct gate_rules *rules,
		double alpha, struct error *err)
{
	struct presence presence;

	*gate = (struct gate){ .comparison = comparison };
	if (!gate_rules_check_unit(rules, comparison_event(comparison)->unit, err))
		return false;
	presence_init(&presence, comparison);
	array_for_each (rule, &rules->list)
		add_rule(gate, &presence, rules, rule);
	workload_check_loss(&presence);
	presence_deinit(&presence);

	decide_all(gate, alpha);
	withhold_passes(gate, rules, alpha);
	array_for_each (judged, &gate->rules)
		sum_up(gate, judged);
	return true;
}

void gate_deinit(struct gate *gate)
{
	array_for_each (judged, &gate->rules) {
		array_free(&judged->checks);
		array_free(&judged->callees.rows);
		array_free(&judged->functions.rows);
	}
	array_free(&gate->rules);
	arena_deinit(&gate->texts);
	*gate = (struct gate){ 0 };
}
