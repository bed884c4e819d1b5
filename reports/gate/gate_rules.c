#include "reports/gate/gate_rules.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "base/str.h"
#include "base/text/utf8.h"
#include "reports/split.h"
#include "reports/top/top.h"

/* The limits come first, in their order. */
static const char *const KEYS[] = { "max-increase", "max-share", "max", "match",
				    "thread",	    "measure",	 NULL };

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

	if (kind == LIMIT_COST) {
		if (!ok || limit->value < 0 || ispunct((unsigned char)*limit->unit) ||
		    isdigit((unsigned char)*limit->unit))
			return error_set(err, ERROR_USAGE,
					 "max takes a cost such as 0.4ms or 5e6 cycles, not '%s'",
					 text);
		convert_time(limit);
		return true;
	}
	ok = ok && str_equal(limit->unit, "%") &&
	     (kind == LIMIT_SHARE ? limit->value >= 0 && limit->value <= 100 : limit->value > -100);
	return ok || error_set(err, ERROR_USAGE, "%s takes a percentage such as 12.5%%, not '%s'",
			       limit_key(kind), text);
}

static bool read_limits(const struct rule_file *file, const struct rule_section *rule,
			bool has_base, struct limit *limits, struct error *err)
{
	bool has_any = false;

	for (enum limit_kind kind = LIMIT_INCREASE; kind < LIMIT_KIND_COUNT; kind++) {
		struct limit *limit = &limits[kind];

		if (!rule_single(file, rule, limit_key(kind), &limit->entry, err))
			return false;
		if (limit->entry && !parse_limit(kind, limit, err))
			return rule_file_blame(file, limit->entry->line, err);
		has_any |= limit->entry != NULL;
	}
	if (limits[LIMIT_INCREASE].entry && !has_base) {
		error_format(err, ERROR_USAGE,
			     "max-increase needs a base to compare with: BASE... --vs HEAD...");
		return rule_file_blame(file, limits[LIMIT_INCREASE].entry->line, err);
	}
	if (has_any)
		return true;
	error_format(err, ERROR_USAGE, "[%s] sets no limit; give it max-increase, max-share or max",
		     rule->name);
	return rule_file_blame(file, rule->line, err);
}

static bool read_measure(const struct rule_file *file, const struct rule_section *rule,
			 bool *is_self, struct error *err)
{
	const struct rule_entry *entry;

	if (!rule_single(file, rule, "measure", &entry, err))
		return false;
	*is_self = entry && strcasecmp(entry->value, "self") == 0;
	if (!entry || *is_self || strcasecmp(entry->value, "total") == 0)
		return true;
	error_format(err, ERROR_USAGE, "measure is total or self, not '%s'", entry->value);
	return rule_file_blame(file, entry->line, err);
}

static bool add_rule(struct gate_rules *rules, const struct rule_section *rule, bool has_base,
		     struct error *err)
{
	const struct rule_file *file = &rules->file;
	bool is_self;

	array_push(&rules->list, (struct gate_rule){ rule->name, rule->line });

	struct gate_rule *added = array_last(&rules->list);
	if (!rule_pattern(file, rule, "match", PATTERN_FOR_FRAMES, &added->match, err) ||
	    !rule_pattern(file, rule, "thread", PATTERN_FOR_TEXT, &added->thread, err) ||
	    !read_measure(file, rule, &is_self, err) ||
	    !read_limits(file, rule, has_base, added->limits, err))
		return false;
	if (is_self || !added->match)
		array_push(&rules->metrics,
			   (struct metric){ METRIC_LEAVES, top_leaf_breakdown(added->match),
					    added->thread });
	else
		array_push(&rules->metrics,
			   (struct metric){ METRIC_CALLEES, split_breakdown(added->match, 1),
					    added->thread });
	return true;
}

bool gate_rules_load(struct gate_rules *rules, const char *path, bool has_base, struct error *err)
{
	struct rule_file file;

	*rules = (struct gate_rules){ 0 };
	if (!rule_file_load(&file, path, KEYS, err))
		return false;
	rules->file = file;
	array_for_each (rule, &rules->file.rules)
		if (!add_rule(rules, rule, has_base, err))
			return false;
	return true;
}

void gate_rules_deinit(struct gate_rules *rules)
{
	array_for_each (rule, &rules->list) {
		pattern_destroy(rule->match);
		pattern_destroy(rule->thread);
	}
	array_free(&rules->list);
	array_free(&rules->metrics);
	rule_file_deinit(&rules->file);
}

bool gate_rules_check_unit(const struct gate_rules *rules, const char *unit, struct error *err)
{
	bool is_time = str_equal(unit, "ns");

	array_for_each (rule, &rules->list) {
		const struct limit *limit = &rule->limits[LIMIT_COST];

		/* A bare number is a count. As a time it could mean anything. */
		if (!limit->entry || strcasecmp(limit->unit, unit) == 0 ||
		    (!*limit->unit && (!is_time || limit->value == 0)))
			continue;
		error_format(err, ERROR_USAGE,
			     "max is '%s', but the event counts %s; write it like %s%s",
			     limit->entry->value, is_time ? "time" : unit,
			     is_time ? "0.4ms" : "5e6 ", is_time ? "" : unit);
		return rule_file_blame(&rules->file, limit->entry->line, err);
	}
	return true;
}
