/* The rules of a gate, from a rule file. */
#pragma once

#include "query/settings.h"
#include "reports/comparison/run.h"

enum limit_kind {
	LIMIT_INCREASE,
	LIMIT_SHARE,
	LIMIT_COST,
	LIMIT_SHARE_INCREASE,
	LIMIT_FLOOR, /* min-change, which only eases the two limits on growth */
	LIMIT_KIND_COUNT,
};

static inline bool limit_is_on_growth(enum limit_kind kind)
{
	return kind == LIMIT_INCREASE || kind == LIMIT_SHARE_INCREASE;
}

static inline bool limit_is_on_share(enum limit_kind kind)
{
	return kind == LIMIT_SHARE || kind == LIMIT_SHARE_INCREASE;
}

/* As it is spelled in the file. */
const char *limit_key(enum limit_kind kind);

struct limit {
	const struct rule_entry *entry; /* NULL if the rule has no such limit */
	double value;			/* in percent, or a cost */
	const char *unit;		/* "%", "ns" for any time, or as it was given */
};

/* One `match` line. */
struct rule_match {
	struct pattern *pattern;
	size_t line;
	bool is_set; /* a built-in one, which cannot be mistyped or renamed */
};

struct gate_rule {
	const char *name;
	size_t line;
	struct pattern *match; /* any of the next; NULL for everything */
	ARRAY(struct rule_match) matches;
	struct pattern *thread;
	bool measures_elapsed;
	struct limit limits[LIMIT_KIND_COUNT];
	/* Both match the same samples: by callee, and by the function to blame. */
	size_t metric, blame_metric;
};

/* Whether it has patterns, and all are built-in sets. */
bool gate_rule_is_of_sets(const struct gate_rule *rule);

struct gate_rules {
	struct rule_file file;
	ARRAY(struct gate_rule) list;
	ARRAY(struct metric) metrics;
	struct pattern *libraries; /* all built-in sets */
	bool asks_for_waits;
};

/* Limits on growth need a base, and a trend needs no limits. */
enum rules_use { RULES_FOR_BUDGETS, RULES_FOR_COMPARING, RULES_FOR_TREND };

/* Loads them, and has the plan measure them. Borrows the path. Deinit also after a failure. */
bool gate_rules_plan(struct gate_rules *rules, const char *path, enum rules_use use,
		     struct settings *settings, struct run_plan *plan, struct error *err);
void gate_rules_deinit(struct gate_rules *rules);

/* Fails unless every limit on a cost is in this unit. */
bool gate_rules_check_unit(const struct gate_rules *rules, const char *unit, struct error *err);
/* Why the run has nothing of what the rule measures; or NULL. The caller frees it. */
char *gate_rule_find_lack(const struct gate_rule *rule, const struct run *run);
