/* What `top` has found, for its printers. */
#pragma once

#include "reports/shared/tally_rows.h"
#include "reports/top.h"

struct top {
	struct report report;
	struct top_question question;
	struct tally tally;
	struct tally_rows rows;
	size_t shown_rows;

	/* With a ratio. */
	size_t numerator; /* slots */
	size_t denominator;
	size_t thin_rows; /* left out for too few samples */
};

static inline const struct event_total *top_total(const struct top *top, size_t slot)
{
	return &top->report.query.result.totals.items[slot];
}

/* Of all that was selected. Not finite if the denominator has no weight. */
static inline double top_overall_ratio(const struct top *top)
{
	return (double)top_total(top, top->numerator)->cost.weight /
	       (double)top_total(top, top->denominator)->cost.weight;
}

void top_print_json(const struct top *self);
void top_print_table(const struct top *self);
