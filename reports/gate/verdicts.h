/* Verdicts on the rules of a gate. */
#pragma once

#include "reports/comparison/change.h"
#include "reports/gate/gate_rules.h"

/* Of several, the greatest counts. */
enum gate_verdict { GATE_PASS, GATE_INCONCLUSIVE, GATE_FAIL, GATE_VERDICT_COUNT };

const char *gate_verdict_name(enum gate_verdict verdict);

/* One limit of one rule. Its value and interval are in the limit's own terms. */
struct check {
	enum limit_kind kind;
	double limit;
	double value;
	struct interval
		interval; /* it fails if all of this is over the limit, and passes if none */
	enum gate_verdict verdict;
	const char *obstacle; /* why it was not tested; NULL if it was */
	size_t runs_needed;   /* a side, to settle it; 0 if it is settled or out of reach */
	struct contrast contrast;
	double p; /* that it is over the limit, before Holm's correction */
};

struct judged_rule {
	const struct gate_rule *rule;
	enum gate_verdict verdict;
	ARRAY(struct check) checks;
	struct row_change cost;
	double shares[SIDE_COUNT]; /* in percent */
	double effective_samples;  /* of the head, over all its runs */
	/*
	 * If it seems over a limit: the callees or functions that grew most, or else the largest.
	 */
	change_list reasons;
	bool reasons_grew;
	bool reasons_are_callees;
};

struct gate {
	struct comparison *comparison;
	ARRAY(struct judged_rule) rules;
	enum gate_verdict verdict;
	size_t counts[GATE_VERDICT_COUNT]; /* of rules */
	struct arena texts;
};

/*
 * Borrows both; the comparison is concluded, with the rules' metrics. Deinit also after a failure.
 */
bool gate_judge(struct gate *gate, struct comparison *comparison, const struct gate_rules *rules,
		struct error *err);
void gate_deinit(struct gate *gate);
