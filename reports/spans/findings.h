/* What `spans` has found, for its two printers. */
#pragma once

#include "reports/report.h"
#include "reports/spans/excess.h"
#include "reports/spans/summary.h"

struct spans_question {
	size_t slowest; /* how many ranges to show */
	bool lists;	/* instead, as many as the view has rows; a table has nothing else */
};

struct spans_findings {
	struct report report;
	struct spans_question question;

	span_list spans; /* the slowest first */
	size_t shown_spans;
	group_list groups;
	size_t shown_groups;
	struct span_group rest; /* the count and cost of the groups past those */
	struct slow_excess excess;
};

/* As --from and --to take it: after the first sample of its recording. */
static inline struct time_range span_window(const struct spans_findings *findings,
					    const struct span *span)
{
	uint64_t first = findings->report.query.result.windows.items[span->source].times.from;

	return (struct time_range){ saturating_sub(span->time.from, first),
				    saturating_sub(span->time.to, first) };
}

void spans_print_json(const struct spans_findings *findings);
void spans_print_tables(const struct spans_findings *findings);
