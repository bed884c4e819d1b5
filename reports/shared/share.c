#include "reports/shared/share.h"

void share_add_columns(struct table *table, const char *title, const char *key_prefix,
		       const struct event_total *total)
{
	AUTO_FREE char *percent_key = mem_printf("%spercent", key_prefix);
	AUTO_FREE char *weight_key = mem_printf("%sweight", key_prefix);

	table_add_column(table, (struct column){ title, percent_key, COLUMN_NUMBER });
	table_add_column(table, (struct column){ report_cost_title(total->event.unit), weight_key,
						 COLUMN_NUMBER });
	share_add_waiting_column(table, key_prefix, total);
}

void share_add_cells(struct table *table, const struct report *report, struct cost cost,
		     const struct event_total *total)
{
	table_percent(table, percent_of(cost.weight, total->cost.weight));
	table_cost(table, report_shown_cost(report, cost.weight), total->event.unit);
	share_add_waiting_cell(table, report, cost, total);
}

void share_add_blanks(struct table *table, const struct event_total *total)
{
	table_blank(table);
	table_blank(table);
	if (event_slot_is_mixed(&total->event))
		table_blank(table);
}

void share_add_waiting_column(struct table *table, const char *key_prefix,
			      const struct event_total *total)
{
	if (!event_slot_is_mixed(&total->event))
		return;

	AUTO_FREE char *key = mem_printf("%swaiting", key_prefix);
	table_add_column(table,
			 (struct column){ .title = "Waiting", .key = key, .kind = COLUMN_NUMBER });
}

void share_add_waiting_cell(struct table *table, const struct report *report, struct cost cost,
			    const struct event_total *total)
{
	if (event_slot_is_mixed(&total->event))
		table_cost(table, report_shown_cost(report, cost.waiting), total->event.unit);
}
