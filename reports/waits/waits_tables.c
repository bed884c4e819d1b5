#include "base/str.h"
#include "reports/shared/brief_names.h"
#include "reports/shared/share.h"
#include "reports/waits/wait_rows.h"

enum { ROWS_DETAILED = 5, CALLERS_SHOWN = 4, WAKERS_SHOWN = 3, THREADS_SHOWN = 4 };

static const struct {
	enum wait_state state;
	const char *title;
} state_columns[] = {
	{ .state = WAIT_SLEEPING, .title = "Sleeping" },
	{ .state = WAIT_UNINTERRUPTIBLE, .title = "Uninterr." },
	{ .state = WAIT_RUNNABLE, .title = "Runnable" },
	{ .state = WAIT_UNKNOWN, .title = "Unknown" },
};

struct printer {
	const struct waits_findings *findings;
	const struct report *report;
	struct brief_names names;
	struct buffer text;
};

static void add_names(struct printer *printer, const struct wait_group *groups, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (size_t at = 0; at < groups[i].path.length; at++)
			brief_names_add(&printer->names, groups[i].path.ids[at]);
}

static void append_path(struct printer *printer, struct row_key path)
{
	bool is_for_people = printer->report->view.format == FORMAT_TEXT;

	for (size_t i = 0; i < path.length; i++) {
		const struct frame_key *key =
			&frame_table_get(printer->report->query.frames, path.ids[i])->key;

		buffer_printf(&printer->text, "%s%s", i ? " < " : "",
			      brief_names_get(&printer->names, path.ids[i]));
		if (key->file)
			buffer_printf(&printer->text, " at %s:%u",
				      is_for_people ? path_basename(key->file) : key->file,
				      key->line);
	}
}

static const char *describe_path(struct printer *printer, struct row_key path)
{
	printer->text.size = 0;
	append_path(printer, path);
	return buffer_text(&printer->text);
}

static const char *label_of(const struct printer *printer, const struct wait_group *group)
{
	return frame_table_name(printer->report->query.frames, group->label);
}

/* People get a column only for a state that occurs. */
static bool shows_state(const struct printer *printer, size_t column)
{
	return printer->findings->all.states[state_columns[column].state] ||
	       printer->report->view.format == FORMAT_CSV;
}

static void add_columns(const struct printer *printer, struct table *table)
{
	static const struct column counts[] = {
		{ .title = "Waits", .key = "samples", .kind = COLUMN_NUMBER },
		{ .title = "Longest", .key = "longest", .kind = COLUMN_NUMBER },
	};
	static const struct column names[] = {
		{ .title = "Blocked in", .key = "call", .kind = COLUMN_NAME },
		{ .title = "Path", .key = "path", .kind = COLUMN_NAME },
		{ .title = "Woken by", .key = "waker", .kind = COLUMN_NAME },
		{ .title = "Woken in", .key = "waker_path", .kind = COLUMN_NAME },
	};

	share_add_columns(table, "Share", "", report_total(printer->report));
	table_add_columns(table, counts, COUNT_OF(counts));
	for (size_t i = 0; i < COUNT_OF(state_columns); i++)
		if (shows_state(printer, i))
			table_add_column(
				table, (struct column){ .title = state_columns[i].title,
							.key = state_names[state_columns[i].state],
							.kind = COLUMN_NUMBER });
	/* CSV has no room for details below the table, and so gets the first waker here. */
	table_add_columns(table, names, printer->report->view.format == FORMAT_CSV ? 4 : 2);
}

static void add_sums(const struct printer *printer, struct table *table,
		     const struct wait_sums *sums, enum row_style style)
{
	const struct report *report = printer->report;

	table_add_row(table, style);
	share_add_cells(table, report, sums->cost, report_total(report));
	table_count(table, sums->cost.samples);
	if (sums->longest)
		table_cost(table, (double)sums->longest, "ns");
	else
		table_blank(table);
	for (size_t i = 0; i < COUNT_OF(state_columns); i++) {
		uint64_t time = sums->states[state_columns[i].state];

		if (!shows_state(printer, i))
			continue;
		if (report->view.format == FORMAT_CSV)
			table_cost(table, report_shown_cost(report, time), "ns");
		else if (time)
			table_percent(table, percent_of(time, sums->cost.weight));
		else
			table_blank(table);
	}
}

static void add_row(struct printer *printer, struct table *table, const struct wait_row *row)
{
	add_sums(printer, table, &row->all.sums, row->is_idle ? ROW_DIM : ROW_PLAIN);
	table_text(table, row->all.label == FRAME_NONE ?
				  "" :
				  brief_names_get(&printer->names, row->all.label));
	table_text(table, describe_path(printer, row->all.path));
	if (printer->report->view.format == FORMAT_CSV && row->wakers.count) {
		table_text(table, label_of(printer, row->wakers.items));
		table_text(table, describe_path(printer, row->wakers.items->path));
	}
}

static void print_table(struct printer *printer)
{
	const struct waits_findings *findings = printer->findings;
	struct table *table = table_create(&printer->report->view);

	add_columns(printer, table);
	array_for_each (row, &findings->rows)
		if (!row->is_idle)
			add_row(printer, table, row);
	if (findings->rest_rows) {
		add_sums(printer, table, &findings->rest, ROW_DIM);
		table_blank(table);
		table_rest_name(table, "", findings->rest_rows);
	}
	if (findings->rows.count && array_last(&findings->rows)->is_idle)
		add_row(printer, table, array_last(&findings->rows));
	table_print(table);
	table_destroy(table);
}

static void print_share(struct printer *printer, const struct wait_row *row, uint64_t weight,
			const char *words)
{
	view_line(&printer->report->view, "  %5.1f%%  %s%s",
		  percent_of(weight, row->all.sums.cost.weight), words,
		  buffer_text(&printer->text));
}

static void print_threads(struct printer *printer, const struct wait_row *row)
{
	const struct wait_sums *sums = &row->all.sums;
	struct buffer *text = &printer->text;
	uint64_t offset;

	text->size = 0;
	for (size_t i = 0; i < row->threads.count && i < THREADS_SHOWN; i++) {
		const struct wait_group *thread = &row->threads.items[i];

		buffer_printf(text, "%s%s", i ? ", " : "", label_of(printer, thread));
		if (thread->threads > 1)
			buffer_printf(text, " (%s)", units_count(thread->threads).text);
	}
	if (row->threads.count > THREADS_SHOWN)
		buffer_printf(text, " and %zu more names", row->threads.count - THREADS_SHOWN);
	if (!row->is_idle && wait_sums_longest_offset(printer->findings, sums, &offset))
		buffer_printf(text, "; the longest wait starts at %s", units_duration(offset).text);
	if (!row->is_idle && sums->unfinished)
		buffer_printf(text, "; %s still waiting at the end",
			      units_count(sums->unfinished).text);
	view_line(&printer->report->view, "  Thread%s %s", plural(row->all.threads),
		  buffer_text(text));
}

static void print_wakers(struct printer *printer, const struct wait_row *row)
{
	for (size_t i = 0; i < row->wakers.count && i < WAKERS_SHOWN; i++) {
		const struct wait_group *waker = &row->wakers.items[i];

		printer->text.size = 0;
		buffer_printf(&printer->text, "%s in ", label_of(printer, waker));
		append_path(printer, waker->path);
		print_share(printer, row, waker->sums.cost.weight, "woken by ");
	}
}

static void print_details(struct printer *printer, const struct wait_row *row)
{
	const struct view *view = &printer->report->view;

	view_blank_line(view);
	describe_path(printer, row->all.path);
	if (row->all.label != FRAME_NONE)
		buffer_printf(&printer->text, ": %s",
			      brief_names_get(&printer->names, row->all.label));
	view_line(view, "%s", buffer_text(&printer->text));
	print_threads(printer, row);
	for (size_t i = 0; i < row->callers.count && i < CALLERS_SHOWN; i++) {
		const struct wait_group *caller = &row->callers.items[i];

		describe_path(printer, caller->path);
		if (caller->path.length)
			print_share(printer, row, caller->sums.cost.weight,
				    row->is_idle ? "in " : "from ");
	}
	if (!row->is_idle)
		print_wakers(printer, row);
}

static void print_states(struct printer *printer)
{
	const struct wait_sums *all = &printer->findings->all;

	printer->text.size = 0;
	for (size_t i = 0; i < COUNT_OF(state_columns); i++) {
		enum wait_state state = state_columns[i].state;

		if (all->states[state])
			buffer_printf(&printer->text, "%s%.1f%% %s", printer->text.size ? ", " : "",
				      percent_of(all->states[state], all->cost.weight),
				      state_names[state]);
	}
	if (printer->text.size)
		view_line(&printer->report->view, "%s", buffer_text(&printer->text));
}

void waits_print_tables(const struct waits_findings *findings)
{
	const struct report *report = &findings->report;
	struct printer printer = { .findings = findings, .report = report, .names.report = report };

	array_for_each (row, &findings->rows) {
		add_names(&printer, &row->all, 1);
		add_names(&printer, row->callers.items,
			  MIN(row->callers.count, (size_t)CALLERS_SHOWN));
		add_names(&printer, row->wakers.items,
			  MIN(row->wakers.count, (size_t)WAKERS_SHOWN));
		if (row->all.label != FRAME_NONE)
			brief_names_add(&printer.names, row->all.label);
	}
	report_print_heading(report, "Waits, first those that hold up work");
	print_states(&printer);
	view_blank_line(&report->view);
	print_table(&printer);
	for (size_t i = 0; i < findings->rows.count; i++)
		if (i < ROWS_DETAILED || findings->rows.items[i].is_idle)
			print_details(&printer, &findings->rows.items[i]);
	brief_names_deinit(&printer.names);
	buffer_deinit(&printer.text);
}
