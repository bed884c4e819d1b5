/* What `trend` has found, for its writers. */
#pragma once

#include "reports/comparison/comparison.h"
#include "reports/gate/gate_rules.h"
#include "reports/trend/steps.h"

/* One commit. */
struct trend_point {
	const char *label;
	size_t first_run; /* among the comparison's head */
	size_t run_count;
};

/* Of one rule at one point. All are NAN where it could not be measured. */
struct trend_value {
	double mean, least, most; /* of the runs */
	double share;		  /* in percent */
};

/* Either may be NULL. */
struct change_cause {
	const char *function; /* that has changed most */
	const char *doubt;    /* how the recordings on its two sides are unlike */
};

struct rule_history {
	const struct gate_rule *rule;
	const char *unit;
	const char *fault;		  /* why it measures nothing; or NULL */
	ARRAY(struct trend_value) values; /* by point */
	struct trend_course course;
	ARRAY(struct change_cause) causes; /* by change */
};

struct trend {
	struct comparison comparison; /* all runs are its head */
	struct gate_rules rules;
	ARRAY(struct trend_point) points;
	ARRAY(struct rule_history) histories; /* by rule */
	struct arena texts;
	bool is_html;
	bool shows_table;
};

static inline const char *trend_label(const struct trend *trend, size_t point)
{
	return trend->points.items[point].label;
}

/* Measures a rule at every point, and finds its changes. */
struct rule_history history_find(struct trend *trend, const struct gate_rule *rule);
void history_deinit(struct rule_history *history);

bool history_has_cost(const struct rule_history *history);
/* Where its fitted course begins and ends; NAN if it has no values. */
struct trend_change history_overall(const struct rule_history *history);
/* Infinite for growth from nothing. */
double trend_change_percent(const struct trend_change *change);
