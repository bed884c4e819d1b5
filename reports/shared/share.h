/*
 * The columns in which tables give a cost: its share of the total, its amount, and how much of that
 * is waiting where running and waiting are counted together.
 */
#pragma once

#include "reports/report.h"

/* The CSV keys are PREFIXpercent, PREFIXweight and PREFIXwaiting. */
void share_add_columns(struct table *table, const char *title, const char *key_prefix,
		       const struct event_total *total);
void share_add_cells(struct table *table, const struct report *report, struct cost cost,
		     const struct event_total *total);
void share_add_blanks(struct table *table, const struct event_total *total);

/* Only the last of those, if there is one. */
void share_add_waiting_column(struct table *table, const char *key_prefix,
			      const struct event_total *total);
void share_add_waiting_cell(struct table *table, const struct report *report, struct cost cost,
			    const struct event_total *total);
