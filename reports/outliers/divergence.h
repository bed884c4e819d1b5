/*
 * Whether two shapes differ by more than sampling noise, and where. docs/cluster.md has the method.
 */
#pragma once

#include "reports/outliers/members.h"

struct criteria {
	double min_difference; /* between two shares, as a fraction */
	bool compares_totals;
	double min_evidence; /* as a log of a likelihood ratio */
};

/* So much evidence that, among all these tests of alike members, a false alarm is rare. */
double divergence_evidence_needed(size_t members, size_t paths);

enum difference {
	DIFFERS_NOT,
	DIFFERS_IN_STACKS,
	DIFFERS_BY_MORE_COST,
	DIFFERS_BY_LESS_COST,
	DIFFERS_BY_NO_SAMPLES
};

enum difference divergence_judge(const struct criteria *criteria, const struct shape *own,
				 const struct shape *others);

/* Whether it differs from every shape that has at least `samples`, and lacks this path. */
bool divergence_is_sure_without(const struct criteria *criteria, const struct shape *own,
				const struct share *share, double samples);

/* A call path in which one shape has more than another. */
struct parting {
	uint32_t node;	 /* its end; PREFIX_EMPTY if there is none */
	size_t common;	 /* how many of its frames come before the two part */
	double fraction; /* of each one's own total */
	double other_fraction;
};

/*
 * Goes by cost, or else by share. Follows the excess down for as long as most of it stays together.
 */
struct parting divergence_find_excess(const struct fleet *fleet, const struct shape *own,
				      const struct shape *others, bool by_cost);
