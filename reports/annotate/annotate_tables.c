#include "reports/annotate/annotate_tables.h"

#include <inttypes.h>

#include "reports/annotate/annotate_words.h"

static struct table *create_table(const struct report *report, bool has_instructions)
{
	const struct column columns[] = {
		{ .title = "Self", .kind = COLUMN_NUMBER },
		{ .title = "Total", .kind = COLUMN_NUMBER },
		{ .title = report_cost_title(report_total(report)->event.unit),
		  .kind = COLUMN_NUMBER },
		{ .title = has_instructions ? "Address" : "Line",
		  .kind = has_instructions ? COLUMN_TEXT : COLUMN_NUMBER },
		/* A terminal must not shorten code as it does names, and Markdown must set it as
		   code. */
		{ .title = has_instructions ? "Instruction" : "Source",
		  .kind = report->view.format == FORMAT_MARKDOWN ? COLUMN_NAME : COLUMN_TEXT },
	};
	struct table *table = table_create(&report->view);

	table_add_columns(table, columns, COUNT_OF(columns));
	return table;
}

static void add_share(struct table *table, struct cost cost,
		      const struct annotated_function *function)
{
	if (cost.samples)
		table_percent(table, percent_of(cost.weight, function->costs.total.weight));
	else
		table_blank(table);
}

static void add_costs(struct table *table, const struct report *report,
		      const struct annotated_function *function, const struct excerpt_row *row)
{
	enum { HOT_PERCENT = 10 };
	const struct self_and_total *costs = &row->costs;
	bool is_hot = percent_of(costs->total.weight, function->costs.total.weight) >= HOT_PERCENT;
	bool is_code = row->kind == EXCERPT_LINE || row->kind == EXCERPT_INSTRUCTION;

	table_add_row(table, is_hot ? ROW_BAD : is_code ? ROW_PLAIN : ROW_DIM);
	add_share(table, costs->self, function);
	add_share(table, costs->total, function);
	if (costs->total.samples)
		table_cost(table, report_shown_cost(report, costs->total.weight),
			   report_total(report)->event.unit);
	else
		table_blank(table);
}

static void add_line(struct table *table, struct source_place place)
{
	AUTO_FREE char *text =
		annotate_expand_tabs(place.line ? source_place_text(place) : "(no line)");
	AUTO_FREE char *indent = mem_strndup(text, strspn(text, " "));

	if (place.line)
		table_integer(table, place.line);
	else
		table_blank(table);
	table_indented(table, text[strlen(indent)] ? indent : "", text + strlen(indent));
}

static char *text_of_source(const struct excerpt_row *row)
{
	AUTO_FREE char *label = annotate_source_label(row->instruction);
	AUTO_FREE char *text = annotate_expand_tabs(source_place_text(row->place));

	return mem_printf("%s%s%s", label, *text ? ":  " : "", text + strspn(text, " "));
}

static void add_code(struct table *table, const struct excerpt_row *row, size_t lanes, bool unicode)
{
	AUTO_FREE char *marks = annotate_loop_marks(row, lanes, unicode);
	AUTO_FREE char *prefix = mem_printf(
		"%s%s", marks, row->kind == EXCERPT_INSTRUCTION && row->place.line ? "  " : "");
	AUTO_FREE char *address =
		row->kind == EXCERPT_INSTRUCTION ?
			mem_printf("0x%" PRIx64, row->instruction->listed.address) :
			NULL;
	AUTO_FREE char *text = row->kind == EXCERPT_INSTRUCTION ?
				       annotate_instruction_text(&row->instruction->listed) :
			       row->kind == EXCERPT_SOURCE ? text_of_source(row) :
			       row->kind == EXCERPT_FILE   ? annotate_file_title(row->place) :
							     mem_strdup("...");

	table_text(table, address);
	table_indented(table, prefix, text);
}

static void print_function(const struct annotate_findings *findings,
			   const struct annotated_function *function)
{
	const struct report *report = findings->report;
	AUTO_FREE char *title = annotate_function_title(function);
	AUTO_FREE char *costs = annotate_function_costs(findings, function);
	bool has_instructions = annotate_shows_instructions(findings, function);
	excerpt rows = has_instructions ?
			       excerpt_of_instructions(function, findings->instructions) :
			       excerpt_of_lines(function, findings->lines);
	struct table *table = create_table(report, has_instructions);
	size_t lanes = annotate_lane_count(&rows);
	struct cost rest = excerpt_rest(&rows, function);

	view_section(&report->view, "%s", title);
	if (annotate_long_name(function))
		view_line(&report->view, "%s", annotate_long_name(function));
	view_line(&report->view, "%s", costs);
	view_blank_line(&report->view);
	array_for_each (row, &rows) {
		if (row->kind == EXCERPT_FILE && row != rows.items &&
		    report->view.format == FORMAT_TEXT)
			table_add_row(table, ROW_PLAIN);
		add_costs(table, report, function, row);
		if (row->kind == EXCERPT_LINE)
			add_line(table, row->place);
		else
			add_code(table, row, lanes, report->view.unicode);
	}
	table_print(table);
	if (rest.samples)
		view_line(&report->view,
			  "Another %.2f%% of self cost is in colder %s; --min-percent 0 shows them",
			  percent_of(rest.weight, function->costs.total.weight),
			  has_instructions ? "instructions" : "lines");
	table_destroy(table);
	array_free(&rows);
}

void annotate_print_tables(const struct annotate_findings *findings)
{
	const struct view *view = &findings->report->view;
	AUTO_FREE char *left_out = annotate_functions_left_out(findings);

	annotate_print_heading(findings, view);
	for (size_t i = 0; i < findings->shown_count; i++)
		print_function(findings, findings->functions[i]);
	if (left_out) {
		view_blank_line(view);
		view_line(view, "%s", left_out);
	}
}

static void add_csv_cost(struct table *table, const struct report *report, struct cost cost)
{
	table_count(table, cost.samples);
	table_cost(table, report_shown_cost(report, cost.weight), report_total(report)->event.unit);
}

static void add_csv_row(struct table *table, const struct report *report,
			const struct annotated_function *function, const struct excerpt_row *row)
{
	const struct listed_instruction *listed =
		row->instruction ? &row->instruction->listed : NULL;
	AUTO_FREE char *address = listed ? mem_printf("0x%" PRIx64, listed->address) : NULL;
	AUTO_FREE char *text =
		annotate_expand_tabs(listed ? listed->text : source_place_text(row->place));

	table_add_row(table, ROW_PLAIN);
	table_text(table, function->frame->shown);
	table_text(table, function->frame->key.binary);
	table_text(table, source_place_path(row->place));
	if (row->place.line)
		table_integer(table, row->place.line);
	else
		table_blank(table);
	table_text(table, row->place.inlined);
	table_text(table, address);
	table_text(table, text + strspn(text, " "));
	add_csv_cost(table, report, row->costs.self);
	add_csv_cost(table, report, row->costs.total);
	table_print_if_long(table);
}

void annotate_print_csv(const struct annotate_findings *findings)
{
	static const struct column columns[] = {
		{ .key = "function", .kind = COLUMN_NAME },
		{ .key = "binary", .kind = COLUMN_TEXT },
		{ .key = "file", .kind = COLUMN_TEXT },
		{ .key = "line", .kind = COLUMN_NUMBER },
		{ .key = "inlined", .kind = COLUMN_NAME },
		{ .key = "address", .kind = COLUMN_TEXT },
		{ .key = "text", .kind = COLUMN_TEXT },
		{ .key = "self_samples", .kind = COLUMN_NUMBER },
		{ .key = "self_weight", .kind = COLUMN_NUMBER },
		{ .key = "total_samples", .kind = COLUMN_NUMBER },
		{ .key = "total_weight", .kind = COLUMN_NUMBER },
	};
	struct table *table = table_create(&findings->report->view);

	table_add_columns(table, columns, COUNT_OF(columns));
	for (size_t i = 0; i < findings->shown_count; i++) {
		const struct annotated_function *function = findings->functions[i];
		excerpt rows = annotate_shows_instructions(findings, function) ?
				       excerpt_of_instructions(function, findings->instructions) :
				       excerpt_of_lines(function, findings->lines);

		array_for_each (row, &rows)
			if (row->kind == EXCERPT_LINE || row->kind == EXCERPT_INSTRUCTION)
				add_csv_row(table, findings->report, function, row);
		array_free(&rows);
	}
	table_print(table);
	table_destroy(table);
}
