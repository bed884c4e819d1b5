/* The pair of columns in which tables give a cost: its share of the total, and its amount. */
#pragma once

#include "reports/report.h"

/* The CSV keys are PREFIXpercent and PREFIXweight. */
void share_add_columns(struct table *table, const char *title, const char *key_prefix,
		       const struct event_total *total);
void share_add_cells(struct table *table, const struct report *report, struct cost cost,
		     const struct event_total *total);
