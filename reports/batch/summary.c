#include "reports/batch/summary.h"

static const char *status_of(const struct summary_row *row)
{
	if (row->report)
		return row->report->status ? "check failed" : "ok";
	return row->error->kind == ERROR_NO_MATCH ? "no match" : "error";
}

static void add_costs(struct table *table, const struct report *report)
{
	const struct event_total *total = report ? report_total(report) : NULL;
	/* Such a report has several events in one total, which means nothing. */
	bool has_total = report && report->query.projection.coverage < COVERS_RECORDED_EVENTS;

	if (has_total)
		table_cost(table, report_shown_cost(report, total->cost.weight), total->event.unit);
	else
		table_blank(table);
	if (has_total && report->has_matched) {
		table_cost(table, report_shown_cost(report, report->matched.weight),
			   total->event.unit);
		table_percent(table, percent_of(report->matched.weight, total->cost.weight));
	} else {
		table_blank(table);
		table_blank(table);
	}
}

static void add_details(struct table *table, const struct summary_row *row)
{
	const struct report *report = row->report;
	bool has_event = report && report->query.projection.coverage < COVERS_RECORDED_EVENTS;
	AUTO_BUFFER struct buffer notes = { 0 };

	table_text(table, has_event ? report_total(report)->event.name : "");
	table_text(table, has_event ? report_total(report)->event.unit : "");
	if (report) {
		table_count(table, report_total(report)->cost.samples);
		array_for_each (warning, &report->query.result.warnings.list)
			buffer_printf(&notes, "%s%s", notes.size ? ", " : "", warning_key(warning));
	} else {
		table_blank(table);
		buffer_puts(&notes, row->error->text);
	}
	table_text(table, row->command);
	table_text(table, buffer_text(&notes));
}

void summary_print(const struct summary_row *rows, size_t count, const struct view *view)
{
	static const struct column columns[] = {
		{ "Report", "name", COLUMN_TEXT },
		{ "Status", "status", COLUMN_TEXT },
		{ "Total", "total_weight", COLUMN_NUMBER },
		{ "Matched", "matched_weight", COLUMN_NUMBER },
		{ "Share", "matched_percent", COLUMN_NUMBER },
		{ "File", "file", COLUMN_NAME },
	};
	static const struct column details[] = {
		{ "Event", "event", COLUMN_TEXT },
		{ "Unit", "unit", COLUMN_TEXT },
		{ "Samples", "total_samples", COLUMN_NUMBER },
		{ "Command", "command", COLUMN_NAME },
		{ "Notes", "notes", COLUMN_TEXT },
	};
	bool has_details = view->format != FORMAT_TEXT;
	struct table *table = table_create(view);

	table_add_columns(table, columns, COUNT_OF(columns));
	if (has_details)
		table_add_columns(table, details, COUNT_OF(details));
	for (const struct summary_row *row = rows; row < rows + count; row++) {
		table_add_row(table, row->report && !row->report->status ? ROW_PLAIN : ROW_BAD);
		table_text(table, row->name);
		table_text(table, status_of(row));
		add_costs(table, row->report);
		table_text(table, row->file ? row->file : "");
		if (has_details)
			add_details(table, row);
	}
	table_print(table);
	table_destroy(table);
}
