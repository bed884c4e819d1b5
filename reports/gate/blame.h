/* Where the cost of a rule that is over its limit comes from. */
#pragma once

#include "reports/comparison/change.h"

/* Rows of the innermost match and its callee, so that recursion hides no callee. */
struct breakdown blame_callees_breakdown(const struct pattern *match);
/*
 * Rows of the innermost function that is none of `libraries`, and what it called there. For a set
 * such as @alloc that is the owner. Without `match`, every sample counts.
 */
struct breakdown blame_breakdown(const struct pattern *match, bool is_self,
				 const struct pattern *libraries);

struct blame {
	change_list rows; /* a few, the worst first */
	bool has_grown;	  /* they grew beyond noise; else they are the largest */
};

/* With no growth beyond noise, it has the largest rows if `takes_largest`, and else none. */
struct blame blame_find(const struct comparison *comparison, size_t metric, bool takes_largest);
