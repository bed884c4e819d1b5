#include "reports/shared/share.h"

void share_add_columns(struct table *table, const char *title, const char *key_prefix,
		       const struct event_total *total)
{
	AUTO_FREE char *percent_key = mem_printf("%spercent", key_prefix);
	AUTO_FREE char *weight_key = mem_printf("%sweight", key_prefix);

	table_add_column(table, (struct column){ title, percent_key, COLUMN_NUMBER });
	table_add_column(table, (struct column){ report_cost_title(total->event.unit), weight_key,
						 COLUMN_NUMBER });
}

void share_add_cells(struct table *table, const struct report *report, struct cost cost,
		     const struct event_total *total)
{
	table_percent(table, percent_of(cost.weight, total->cost.weight));
	table_cost(table, report_shown_cost(report, cost.weight), total->event.unit);
}
