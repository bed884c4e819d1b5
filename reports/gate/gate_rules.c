#include "reports/gate/gate_rules.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/str.h"
#include "base/text/utf8.h"
#include "reports/gate/blame.h"
#include "reports/top/top.h"

/* The limits come first, in their order. */
static const char *const KEYS[] = { "max-increase", "max-share", "max",	   "max-share-increase",
				    "min-change",   "match",	 "thread", "measure",
				    "time",	    NULL };

const char *limit_key(enum limit_kind kind)
{
	return KEYS[kind];
}

/* A plain decimal number, and the rest of the text as its unit. */
static bool parse_quantity(const char *text, struct limit *limit)
{
	char *end;

	limit->value = strtod(text, &end);
	if (end == text || strspn(text, "+-.0123456789eE") < (size_t)(end - text))
		return false;
	end = utf8_skip_blanks(end);
	limit->unit = end;
	return isfinite(limit->value);
}

static void convert_time(struct limit *limit)
{
	static const struct {
		const char *name;
		double nanoseconds;
	} units[] = { { "ns", 1 },   { "us", 1e3 }, { "\u00b5s", 1e3 }, { "\u03bcs", 1e3 },
		      { "ms", 1e6 }, { "s", 1e9 },  { "min", 60e9 },	{ "h", 3600e9 } };

	for (size_t i = 0; i < COUNT_OF(units); i++) {
		if (strcasecmp(limit->unit, units[i].name) == 0) {
			limit->value *= units[i].nanoseconds;
			limit->unit = "ns";
			return;
		}
	}
}

static bool parse_limit(enum limit_kind kind, struct limit *limit, struct error *err)
{
	const char *text = limit->entry->value;
	bool ok = parse_quantity(text, limit);

	if (kind == LIMIT_COST || (kind == LIMIT_FLOOR && !(ok && str_equal(limit->unit, "%")))) {
		if (!ok || limit->value < 0 || ispunct((unsigned char)*limit->unit) ||
		    isdigit((unsigned char)*limit->unit))
			return error_set(err, ERROR_USAGE,
					 "%s takes a cost such as 0.4ms or 5e6 cycles%s, not '%s'",
					 limit_key(kind),
					 kind == LIMIT_FLOOR ? ", or a percentage" : "", text);
		convert_time(limit);
		return true;
	}
	ok = ok && str_equal(limit->unit, "%") &&
	     (limit_is_on_growth(kind) ? limit->value > -100 :
					 limit->value >= 0 && limit->value <= 100);
	return ok || error_set(err, ERROR_USAGE, "%s takes a percentage such as 12.5%%, not '%s'",
			       limit_key(kind), text);
}

static bool refuse(const struct rule_file *file, size_t line, const char *key, const char *why,
		   struct error *err)
{
	error_format(err, ERROR_USAGE, "%s %s", key, why);
	return rule_file_blame(file, line, err);
}

static bool read_limits(const struct rule_file *file, const struct rule_section *rule,
			enum rules_use use, struct limit *limits, struct error *err)
{
	bool has_any = false, has_growth = false;

	for (enum limit_kind kind = LIMIT_INCREASE; kind < LIMIT_KIND_COUNT; kind++) {
		struct limit *limit = &limits[kind];

		if (!rule_single(file, rule, limit_key(kind), &limit->entry, err))
			return false;
		if (!limit->entry)
			continue;
		if (!parse_limit(kind, limit, err))
			return rule_file_blame(file, limit->entry->line, err);
		if (limit_is_on_growth(kind) && use == RULES_FOR_BUDGETS)
			return refuse(file, limit->entry->line, limit_key(kind),
				      "needs a base to compare with: BASE... --vs HEAD...", err);
		if (kind == LIMIT_FLOOR && !has_growth)
			return refuse(file, limit->entry->line, limit_key(kind),
				      "needs a max-increase or max-share-increase to ease", err);
		has_any = true;
		has_growth |= limit_is_on_growth(kind);
	}
	if (has_any || use == RULES_FOR_TREND)
		return true;
	error_format(err, ERROR_USAGE, "[%s] sets no limit; give it max-increase, max-share or max",
		     rule->name);
	return rule_file_blame(file, rule->line, err);
}

/* Of three words. Leaves *choice alone when the key is absent. */
static bool read_choice(const struct rule_file *file, const struct rule_section *rule,
			const char *key, const char *const words[3], int *choice, struct error *err)
{
	const struct rule_entry *entry;

	if (!rule_single(file, rule, key, &entry, err))
		return false;
	if (!entry)
		return true;
	for (*choice = 0; *choice < 3; ++*choice)
		if (strcasecmp(entry->value, words[*choice]) == 0)
			return true;
	error_format(err, ERROR_USAGE, "%s is %s, %s or %s, not '%s'", key, words[0], words[1],
		     words[2], entry->value);
	return rule_file_blame(file, entry->line, err);
}

static bool check_elapsed_rule(const struct rule_file *file, const struct rule_section *rule,
			       struct error *err)
{
	static const char *const unfit[] = { "match", "thread", "time", "max-share" };

	array_for_each (entry, &rule->entries)
		if (str_starts_with_any(entry->key, unfit, COUNT_OF(unfit)))
			return refuse(file, entry->line, entry->key,
				      "does not go with elapsed time, which is of the whole run",
				      err);
	return true;
}

static bool read_matches(const struct rule_file *file, const struct rule_section *rule,
			 struct gate_rule *into, struct error *err)
{
	if (!rule_pattern(file, rule, "match", PATTERN_FOR_FRAMES, &into->match, err))
		return false;
	array_for_each (entry, &rule->entries) {
		if (!str_equal(entry->key, "match"))
			continue;

		struct pattern *pattern =
			pattern_compile(&entry->value, 1, PATTERN_FOR_FRAMES, err);
		if (!pattern)
			return false;
		array_push(&into->matches, (struct rule_match){ .pattern = pattern,
								.line = entry->line,
								.is_set = *entry->value == '@' });
	}
	return true;
}

bool gate_rule_is_of_sets(const struct gate_rule *rule)
{
	array_for_each (match, &rule->matches)
		if (!match->is_set)
			return false;
	return rule->matches.count;
}

static void add_metrics(struct gate_rules *rules, struct gate_rule *rule, bool is_self,
			enum metric_time time)
{
	struct metric metric = { .kind = METRIC_LEAVES,
				 .breakdown = top_leaf_breakdown(rule->match),
				 .thread = rule->thread,
				 .time = time };

	if (rule->match && !is_self) {
		metric.kind = METRIC_CALLEES;
		metric.breakdown = blame_callees_breakdown(rule->match);
	}
	rule->metric = rules->metrics.count;
	array_push(&rules->metrics, metric);
	metric.kind = METRIC_LEAVES;
	metric.breakdown = blame_breakdown(rule->match, is_self, rules->libraries);
	rule->blame_metric = rules->metrics.count;
	array_push(&rules->metrics, metric);
	rules->asks_for_waits |= time == TIME_WAITING || time == TIME_BOTH;
}

static bool add_rule(struct gate_rules *rules, const struct rule_section *rule, enum rules_use use,
		     enum metric_time usual_time, struct error *err)
{
	enum { TOTAL, SELF, ELAPSED };
	static const char *const measures[] = { "total", "self", "elapsed" };
	static const char *const time_words[] = { "running", "waiting", "both" };
	static const enum metric_time times[] = { TIME_RUNNING, TIME_WAITING, TIME_BOTH };
	const struct rule_file *file = &rules->file;
	int measure = TOTAL, time = -1;

	array_push(&rules->list, (struct gate_rule){ .name = rule->name, .line = rule->line });

	struct gate_rule *added = array_last(&rules->list);
	if (!read_matches(file, rule, added, err) ||
	    !rule_pattern(file, rule, "thread", PATTERN_FOR_TEXT, &added->thread, err) ||
	    !read_choice(file, rule, "measure", measures, &measure, err) ||
	    !read_choice(file, rule, "time", time_words, &time, err) ||
	    !read_limits(file, rule, use, added->limits, err) ||
	    (measure == ELAPSED && !check_elapsed_rule(file, rule, err)))
		return false;
	added->measures_elapsed = measure == ELAPSED;
	add_metrics(rules, added, measure == SELF, time < 0 ? usual_time : times[time]);
	return true;
}

static bool load(struct gate_rules *rules, const char *path, enum rules_use use,
		 enum metric_time time, struct error *err)
{
	struct rule_file file;

	*rules = (struct gate_rules){ 0 };
	if (!rule_file_load(&file, path, KEYS, err))
		return false;
	rules->file = file;
	rules->libraries = pattern_compile(pattern_set_names, SET_COUNT, PATTERN_FOR_SKIPPING, err);
	if (!rules->libraries)
		return false;
	array_for_each (rule, &rules->file.rules)
		if (!add_rule(rules, rule, use, time, err))
			return false;
	return true;
}

bool gate_rules_plan(struct gate_rules *rules, const char *path, enum rules_use use,
		     struct settings *settings, struct run_plan *plan, struct error *err)
{
	bool is_usual = settings->events.off_cpu == OFF_CPU_UNSAID;

	if (!load(rules, path, use, is_usual ? TIME_RUNNING_IF_ANY : TIME_SELECTED, err))
		return false;
	plan->metrics = rules->metrics.items;
	plan->metric_count = rules->metrics.count;
	plan->skips_waits = is_usual && !settings->events.names.count && !rules->asks_for_waits;
	array_for_each (rule, &rules->list)
		if (rule->match)
			array_push(&settings->used_patterns, rule->match);
	return true;
}

void gate_rules_deinit(struct gate_rules *rules)
{
	array_for_each (rule, &rules->list) {
		array_for_each (match, &rule->matches)
			pattern_destroy(match->pattern);
		array_free(&rule->matches);
		pattern_destroy(rule->match);
		pattern_destroy(rule->thread);
	}
	pattern_destroy(rules->libraries);
	array_free(&rules->list);
	array_free(&rules->metrics);
	rule_file_deinit(&rules->file);
}

static bool check_unit(const struct rule_file *file, const struct limit *limit, const char *unit,
		       struct error *err)
{
	bool is_time = str_equal(unit, "ns");

	/* A bare number is a count. As a time it could mean anything. */
	if (!limit->entry || str_equal(limit->unit, "%") || strcasecmp(limit->unit, unit) == 0 ||
	    (!*limit->unit && (!is_time || limit->value == 0)))
		return true;
	error_format(err, ERROR_USAGE, "%s is '%s', but the event counts %s; write it like %s%s",
		     limit->entry->key, limit->entry->value, is_time ? "time" : unit,
		     is_time ? "0.4ms" : "5e6 ", is_time ? "" : unit);
	return rule_file_blame(file, limit->entry->line, err);
}

bool gate_rules_check_unit(const struct gate_rules *rules, const char *unit, struct error *err)
{
	array_for_each (rule, &rules->list)
		for (enum limit_kind kind = LIMIT_INCREASE; kind < LIMIT_KIND_COUNT; kind++)
			if (!check_unit(&rules->file, &rule->limits[kind],
					rule->measures_elapsed ? "ns" : unit, err))
				return false;
	return true;
}

char *gate_rule_find_lack(const struct gate_rule *rule, const struct run *run)
{
	enum metric_time time = run->plan->metrics[rule->metric].time;
	const struct event_slot *event = &run_total(run)->event;
	const char *title = profile_title(run->path);

	if (rule->measures_elapsed && !run->elapsed)
		return mem_printf("%s does not tell how long it took", title);
	if ((time == TIME_WAITING || time == TIME_BOTH) && !event->has_waits)
		return mem_printf("%s has no waits; record with --off-cpu", title);
	if ((time == TIME_RUNNING || time == TIME_BOTH) && !event->has_running)
		return mem_printf("%s has no running time", title);
	if (rule->thread && time != TIME_WAITING && !run->tables[rule->metric].whole.cost.samples)
		return mem_printf("%s has no samples of the thread %s", title,
				  pattern_describe(rule->thread));
	return NULL;
}
