/* Verdicts on the rules of a gate. */
#pragma once

#include "reports/gate/blame.h"
#include "reports/gate/check.h"

struct judged_rule {
	const struct gate_rule *rule;
	enum gate_verdict verdict;
	const char
		*fault; /* why it fails whatever it measures, such as a renamed function; or NULL */
	ARRAY(struct check) checks;
	const char *unit;
	struct contrast cost; /* or elapsed time */
	uint64_t samples[SIDE_COUNT];
	double shares[SIDE_COUNT]; /* in percent */
	double effective_samples;  /* of the head, over all its runs */
	/* Both are empty unless it seems over a limit. Leaves stand in where callees do not count.
	 */
	struct blame callees;
	struct blame functions;
};

struct gate {
	struct comparison *comparison;
	ARRAY(struct judged_rule) rules;
	enum gate_verdict verdict;
	size_t counts[GATE_VERDICT_COUNT]; /* of rules */
	size_t open_count;		   /* of those whose verdict more runs may change */
	const char *stopped_by;		   /* the option that ended the recording early; or NULL */
	struct arena texts;
};

/*
 * Borrows both; the comparison is concluded, with the rules' metrics. `alpha` is the error rate of
 * this judgement. Deinit also after a failure.
 */
bool gate_judge(struct gate *gate, struct comparison *comparison, const struct gate_rules *rules,
		double alpha, struct error *err);
void gate_deinit(struct gate *gate);
