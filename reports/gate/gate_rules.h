/* The rules of a gate, from a rule file. */
#pragma once

#include "reports/comparison/metric.h"

enum limit_kind { LIMIT_INCREASE, LIMIT_SHARE, LIMIT_COST, LIMIT_KIND_COUNT };

/* As it is spelled in the file. */
const char *limit_key(enum limit_kind kind);

struct limit {
	const struct rule_entry *entry; /* NULL if the rule has no such limit */
	double value;			/* in percent, or a cost */
	const char *unit;		/* of a cost: "ns" for any time, "" if none was given */
};

struct gate_rule {
	const char *name;
	size_t line;
	struct pattern *match;
	struct pattern *thread;
	struct limit limits[LIMIT_KIND_COUNT];
};

struct gate_rules {
	struct rule_file file;
	ARRAY(struct gate_rule) list;
	ARRAY(struct metric) metrics; /* by rule; their rows explain a failure */
};

/* Borrows the path. Deinit also after a failure. */
bool gate_rules_load(struct gate_rules *rules, const char *path, bool has_base, struct error *err);
void gate_rules_deinit(struct gate_rules *rules);

/* Fails unless every limit on a cost is in this unit. */
bool gate_rules_check_unit(const struct gate_rules *rules, const char *unit, struct error *err);
