/* One limit of one rule, as a statistical test. */
#pragma once

#include "reports/comparison/quantity.h"
#include "reports/gate/gate_rules.h"

/* Of several, the greatest counts. */
enum gate_verdict { GATE_PASS, GATE_INCONCLUSIVE, GATE_FAIL, GATE_VERDICT_COUNT };

const char *gate_verdict_name(enum gate_verdict verdict);

/* Its limit, value and interval are in percent, or in `unit` for a cost. */
struct check {
	enum limit_kind kind;
	/* It tests an amount of growth against min-change, which allows more than the limit. */
	bool is_floored;
	const char *unit;
	double limit;
	double value;
	struct interval
		interval; /* it fails if all of this is over the limit, and passes if none */
	enum gate_verdict verdict;
	const char *obstacle; /* why it was not tested; NULL if it was */
	const char *reserve;  /* why it does not pass, though its interval is within the limit */
	bool is_open;	      /* more runs may change its verdict */
	size_t runs_needed;   /* a side, to settle it; 0 if it is settled or out of reach */
	struct contrast contrast;
	double offset;		  /* what the head may exceed ratio * base by */
	struct estimate unplaced; /* the cost or share that broken stacks may add to the head */
	double p;		  /* that it is over the limit, before Holm's correction */
};

/* The key that sets the limit which it tests. */
const char *check_key(const struct check *check);
bool check_is_in_percent(const struct check *check);

/* Inconclusive, and with no interval, until it is decided. */
struct check check_measure(const struct comparison *comparison, const struct gate_rule *rule,
			   enum limit_kind kind);
/* The chances of a wrong failure and a wrong pass. `is_nothing` says that the head truly has none.
 */
void check_decide(struct check *check, double fail_level, double pass_level, bool is_nothing,
		  struct arena *texts);
