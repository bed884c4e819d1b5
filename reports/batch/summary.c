#include "reports/batch/summary.h"

static void add_costs(struct table *table, const struct line_result *line)
{
	if (line->event)
		table_cost(table, line->total, line->unit);
	else
		table_blank(table);
	if (line->has_matched) {
		table_cost(table, line->matched, line->unit);
		table_percent(table, line->matched_percent);
	} else {
		table_blank(table);
		table_blank(table);
	}
}

static void add_details(struct table *table, const struct line_result *line)
{
	AUTO_BUFFER struct buffer notes = { 0 };

	table_text(table, line->event ? line->event : "");
	table_text(table, line->event ? line->unit : "");
	if (line->error) {
		table_blank(table);
		buffer_puts(&notes, line->error);
	} else {
		table_count(table, line->samples);
	}
	array_for_each (kind, &line->warning_kinds)
		buffer_printf(&notes, "%s%s", notes.size ? ", " : "", *kind);
	table_text(table, line->command);
	table_text(table, buffer_text(&notes));
}

/* `folder` is NULL unless each recording has its own. */
static void add_row(struct table *table, const char *folder, const struct line_result *line)
{
	AUTO_FREE char *path = folder && line->file ? mem_printf("%s/%s", folder, line->file) :
						      mem_strdup(line->file ? line->file : "");

	table_add_row(table, line->status == LINE_OK ? ROW_PLAIN : ROW_BAD);
	if (folder)
		table_text(table, folder);
	table_text(table, line->name);
	table_text(table, line_status_word(line->status));
	add_costs(table, line);
	table_text(table, path);
}

void summary_print(const struct batch_result *result, const struct view *view)
{
	static const struct column columns[] = {
		{ "Recording", "recording", COLUMN_TEXT },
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
	size_t first_column = result->has_subfolders ? 0 : 1;
	struct table *table = table_create(view);

	table_add_columns(table, columns + first_column, COUNT_OF(columns) - first_column);
	if (has_details)
		table_add_columns(table, details, COUNT_OF(details));
	for (const struct batch_part *part = result->parts;
	     part < result->parts + result->part_count; part++) {
		array_for_each (line, &part->lines) {
			add_row(table, result->has_subfolders ? part->name : NULL, line);
			if (has_details)
				add_details(table, line);
		}
	}
	table_print(table);
	table_destroy(table);
}
