/* What `spans` has found, for its two printers. */
#pragma once

#include "reports/report.h"
#include "reports/spans/excess.h"
#include "reports/spans/summary.h"

struct spans_question {
	size_t slowest; /* how many ranges to show */
	bool lists;	/* instead, as many as the view has rows; a table has nothing else */
	bool lists_by_time;
};

/* Over the ranges whose thread is known. */
struct state_sum {
	uint64_t count;
	struct state_times times;
};

static inline double state_mean(const struct state_sum *sum, size_t state)
{
	return sum->count ? (double)sum->times.in[state] / (double)sum->count : 0;
}

struct spans_findings {
	struct report report;
	struct spans_question question;

	span_list spans; /* the slowest first */
	const struct span **in_order;
	size_t shown_spans;
	group_list groups;
	size_t shown_groups;
	struct span_group rest; /* the count and cost of the groups past those */
	struct slow_excess excess;

	struct state_sum states[PACE_COUNT]; /* all are uncompared without a threshold */
	bool has_waits;
	uint64_t found_thread; /* of the last recording, as in struct thread_states */
};

/* The one at this place in the list that was asked for. */
static inline const struct span *listed_span(const struct spans_findings *findings, size_t index)
{
	return findings->question.lists_by_time ? findings->in_order[index] :
						  &findings->spans.items[index];
}

/* How much longer the ending thread is in this state in a slow range than in a usual one. */
static inline double state_extra(const struct spans_findings *findings, size_t state)
{
	return state_mean(&findings->states[PACE_SLOW], state) -
	       state_mean(&findings->states[PACE_USUAL], state);
}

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
