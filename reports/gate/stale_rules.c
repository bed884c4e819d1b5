#include "reports/gate/stale_rules.h"

#include "reports/comparison/quantity.h"

static uint64_t matched_samples(const struct comparison *comparison, const struct gate_rule *rule,
				enum side_name name)
{
	return side_sums(&comparison->sides[name], rule->metric, (struct row_key){ 0 },
			 MEASURE_TOTAL)
		.cost.samples;
}

/* Whether some run has samples of the rule's threads, and of its kind of time. */
static bool has_looked(const struct comparison *comparison, const struct gate_rule *rule,
		       enum side_name name)
{
	array_for_each (run, &comparison->sides[name].runs)
		if ((*run)->tables[rule->metric].whole.cost.samples)
			return true;
	return false;
}

static const char *find_unmatched(struct comparison *comparison, const struct gate_rule *rule,
				  struct arena *texts)
{
	bool has_seen =
		has_looked(comparison, rule, SIDE_BASE) || has_looked(comparison, rule, SIDE_HEAD);
	struct error err;

	if (comparison_check_match(comparison, rule->metric, &err) ||
	    (has_seen && gate_rule_is_of_sets(rule)))
		return NULL;
	return arena_strdup(texts, err.text);
}

/* A rule that names a function's old name and its new one is mended. */
static const char *find_vanished(const struct presence *presence, const struct gate_rule *rule,
				 struct arena *texts)
{
	const struct rule_match *gone = NULL;
	struct footprint before = { 0 };
	size_t vanished = 0, appeared = 0;

	array_for_each (match, &rule->matches) {
		struct footprint footprint = presence_of_pattern(presence, match->pattern);

		appeared += !footprint.total[SIDE_BASE] && footprint.total[SIDE_HEAD];
		if (match->is_set || !presence_has_vanished(presence, &footprint) || vanished++)
			continue;
		gone = match;
		before = footprint;
	}
	if (!gone || vanished <= appeared)
		return NULL;

	const char *successor = presence_successor(presence, &before);
	if (successor)
		return arena_printf(
			texts,
			"%s is in the base and not in the head, where it may have become "
			"'%s'; if so, add this line to the rule: match = =%s",
			pattern_describe(gone->pattern), successor, successor);
	return arena_printf(texts,
			    "%s is in the base and not in the head; if it was renamed, match the "
			    "new name too, and if it was removed, take it out of the rules",
			    pattern_describe(gone->pattern));
}

static void warn_of_idle_patterns(const struct presence *presence, const struct gate_rules *rules,
				  const struct gate_rule *rule)
{
	struct comparison *comparison = presence->comparison;

	array_for_each (match, &rule->matches) {
		struct footprint footprint = presence_of_pattern(presence, match->pattern);

		if (match->is_set || footprint.total[SIDE_BASE] || footprint.total[SIDE_HEAD])
			continue;

		AUTO_FREE char *suggestion =
			matcher_suggest(match->pattern, comparison->report.query.frames, false);
		AUTO_FREE char *fault = mem_printf("%s matches nothing in any run%s",
						   pattern_describe(match->pattern), suggestion);
		const struct warning *earlier =
			warnings_find(comparison_warnings(comparison), WARN_IDLE_PATTERN);

		/* A list has one warning of a kind, which must name them all. */
		if (earlier) {
			struct warning longer = *earlier;
			AUTO_FREE char *both = mem_printf("%s; line %zu: [%s]: %s", earlier->detail,
							  match->line, rule->name, fault);

			longer.detail = both;
			warnings_drop(comparison_warnings(comparison), WARN_IDLE_PATTERN);
			warnings_add(comparison_warnings(comparison), &longer, NULL);
		} else {
			warn(comparison_warnings(comparison), WARN_IDLE_PATTERN,
			     .path = rules->file.path, .offset = match->line, .name = rule->name,
			     .detail = fault);
		}
	}
}

const char *stale_rule_find(const struct presence *presence, const struct gate_rules *rules,
			    const struct gate_rule *rule, struct arena *texts)
{
	struct comparison *comparison = presence->comparison;
	struct warnings *warnings = comparison_warnings(comparison);
	const char *fault = find_unmatched(comparison, rule, texts);

	if (!fault) {
		warn_of_idle_patterns(presence, rules, rule);
		/* In runs that are unlike, a function may only have lost its name. */
		if (!comparison->doubts.list.count)
			fault = find_vanished(presence, rule, texts);
	}
	if (fault)
		warn(warnings, WARN_STALE_RULE, .path = rules->file.path, .offset = rule->line,
		     .name = rule->name, .detail = fault);
	else if (!matched_samples(comparison, rule, SIDE_HEAD) && rule->match &&
		 !gate_rule_is_of_sets(rule))
		warn(warnings, WARN_RULE_VANISHED, .name = rule->name);
	return fault;
}
