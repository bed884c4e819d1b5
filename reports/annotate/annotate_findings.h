/* What the forms of `annotate` print from. */
#pragma once

#include "reports/annotate/excerpt.h"
#include "reports/report.h"

struct annotate_findings {
	const struct report *report;
	const char *pattern;		       /* as it is described */
	struct annotated_function **functions; /* the hottest first */
	size_t count;
	size_t shown_count;
	bool wants_instructions;
	bool has_skid;
	struct excerpt_options lines;
	struct excerpt_options instructions;
};

/* A function without lines has its instructions shown instead. */
static inline bool annotate_shows_instructions(const struct annotate_findings *findings,
					       const struct annotated_function *function)
{
	return function->has_addresses && (findings->wants_instructions || !function->has_lines);
}
