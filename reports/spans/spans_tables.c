#include <inttypes.h>

#include "base/str.h"
#include "reports/spans/findings.h"
#include "reports/spans/states_table.h"
#include "reports/spans/strip.h"

enum group_columns { SHOWS_DURATIONS = 1, SHOWS_COSTS = 2 };

static const char *unit_of(const struct spans_findings *findings)
{
	return report_total(&findings->report)->event.unit;
}

static bool is_mixed(const struct spans_findings *findings)
{
	return event_slot_is_mixed(&report_total(&findings->report)->event);
}

static void add_number_column(struct table *table, const char *title, const char *key)
{
	table_add_column(table, (struct column){ title, key, COLUMN_NUMBER });
}

static void add_quantile_columns(struct table *table, const char *measure)
{
	for (size_t i = 0; i < QUANTILE_COUNT; i++) {
		AUTO_FREE char *key = mem_printf("%s_%s", measure, span_quantiles[i].key);
		add_number_column(table, span_quantiles[i].key, key);
	}
}

/* The row for the rest has none. */
static void add_quantiles(struct table *table, const uint64_t *values, const char *unit)
{
	for (size_t i = 0; i < QUANTILE_COUNT; i++) {
		if (values)
			table_cost(table, (double)values[i], unit);
		else
			table_blank(table);
	}
}

static void add_group(const struct spans_findings *findings, struct table *table, unsigned shows,
		      const struct span_group *group)
{
	bool is_rest = group == &findings->rest;

	table_add_row(table, is_rest ? ROW_DIM : ROW_PLAIN);
	if (shows & SHOWS_DURATIONS) {
		table_count(table, group->count);
		add_quantiles(table, is_rest ? NULL : group->durations, "ns");
	}
	if (shows & SHOWS_COSTS) {
		table_cost(table, report_shown_cost(&findings->report, group->cost.weight),
			   unit_of(findings));
		if (is_mixed(findings))
			table_cost(table, report_shown_cost(&findings->report, group->cost.waiting),
				   unit_of(findings));
		table_count(table, group->cost.samples);
		add_quantiles(table, is_rest ? NULL : group->weights, unit_of(findings));
	}
	if (is_rest)
		table_rest_name(table, "", findings->groups.count - findings->shown_groups);
	else
		table_text(table, group->name);
}

static void print_groups(const struct spans_findings *findings, unsigned shows)
{
	struct table *table = table_create(&findings->report.view);
	const struct span_group *groups = findings->groups.items;

	if (shows & SHOWS_DURATIONS) {
		add_number_column(table, "Count", "count");
		add_quantile_columns(table, "duration");
	}
	if (shows & SHOWS_COSTS) {
		add_number_column(table,
				  findings->report.query.ranges.are_units_of_work ? "Per range" :
										    "In all",
				  "weight");
		if (is_mixed(findings))
			add_number_column(table, "Waiting", "waiting");
		add_number_column(table, "Samples", "samples");
		add_quantile_columns(table, "weight");
	}
	table_add_column(table, (struct column){ "Range", "name", COLUMN_NAME });
	for (size_t i = 0; i < findings->shown_groups; i++)
		add_group(findings, table, shows, &groups[i]);
	if (findings->rest.count)
		add_group(findings, table, shows, &findings->rest);
	table_print(table);
	table_destroy(table);
}

static bool any_has_thread(const struct spans_findings *findings)
{
	for (size_t i = 0; i < findings->shown_spans; i++)
		if (owner_scope(listed_span(findings, i)->owner) == SCOPE_THREAD)
			return true;
	return false;
}

static void print_spans(const struct spans_findings *findings)
{
	const struct query_result *result = &findings->report.query.result;
	struct table *table = table_create(&findings->report.view);
	bool shows_tids = any_has_thread(findings);

	add_number_column(table, "Duration", "duration");
	if (findings->has_waits)
		states_add_columns(findings, table);
	add_number_column(table, "Cost", "weight");
	if (is_mixed(findings))
		add_number_column(table, "Waiting", "waiting");
	add_number_column(table, "Samples", "samples");
	add_number_column(table, "From", "from");
	add_number_column(table, "To", "to");
	if (shows_tids)
		add_number_column(table, "Thread", "tid");
	if (findings->question.lists_by_time)
		table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ "Range", "name", COLUMN_NAME });
	if (result->windows.count > 1)
		table_add_column(table, (struct column){ "Recording", "recording", COLUMN_NAME });

	for (size_t i = 0; i < findings->shown_spans; i++) {
		const struct span *span = listed_span(findings, i);

		table_print_if_long(table);
		table_add_row(table, findings->question.lists_by_time && span->pace == PACE_SLOW ?
					     ROW_BAD :
					     ROW_PLAIN);
		table_cost(table, (double)span->duration, "ns");
		if (findings->has_waits)
			states_add_cells(findings, table, span);
		table_cost(table, (double)span->cost.weight, unit_of(findings));
		if (is_mixed(findings))
			table_cost(table, (double)span->cost.waiting, unit_of(findings));
		table_count(table, span->cost.samples);
		table_cost(table, (double)span_window(findings, span).from, "ns");
		table_cost(table, (double)span_window(findings, span).to, "ns");
		if (owner_scope(span->owner) == SCOPE_THREAD)
			table_integer(table, owner_id(span->owner));
		else if (shows_tids)
			table_blank(table);
		if (findings->question.lists_by_time)
			table_bar(table, (double)span->duration /
						 (double)MAX(findings->spans.items[0].duration, 1));
		table_text(table, span->name);
		if (result->windows.count > 1)
			table_text(table, result->windows.items[span->source].path);
	}
	table_print(table);
	table_destroy(table);
}

static void print_functions(const struct spans_findings *findings)
{
	const struct slow_excess *excess = &findings->excess;
	size_t shown = MIN(excess->rows.count, findings->report.view.top);
	struct table *table = table_create(&findings->report.view);
	struct brief_names names = { &findings->report };

	add_number_column(table, "Extra", "extra");
	if (is_mixed(findings))
		add_number_column(table, "Waiting", "extra_waiting");
	add_number_column(table, "New", "percent_new");
	add_number_column(table, "Extra self", "extra_self");
	add_number_column(table, "Slow", "slow");
	add_number_column(table, "Others", "others");
	add_number_column(table, "Samples", "samples");
	table_add_column(table, (struct column){ "", "", COLUMN_BAR });
	table_add_column(table, (struct column){ "Function", "name", COLUMN_NAME });
	for (size_t i = 0; i < shown; i++)
		brief_names_add(&names, excess->rows.items[i].function->frame);
	for (size_t i = 0; i < shown; i++) {
		const struct excess_row *row = &excess->rows.items[i];

		table_add_row(table, ROW_PLAIN);
		table_cost_change(table, row->extra, unit_of(findings));
		if (is_mixed(findings))
			table_cost_change(table, row->extra_waiting, unit_of(findings));
		table_percent(table, 100 * excess_novelty(row));
		table_cost_change(table, row->extra_self, unit_of(findings));
		table_cost(table, row->slow, unit_of(findings));
		table_cost(table, row->usual, unit_of(findings));
		table_count(table, row->samples);
		table_bar(table, row->score ? row->score / excess->rows.items->score : 0);
		table_text(table, brief_names_get(&names, row->function->frame));
	}
	table_print(table);
	table_destroy(table);
	brief_names_deinit(&names);
	if (shown < excess->rows.count)
		view_line(&findings->report.view, "and %zu more", excess->rows.count - shown);
}

static void print_slowest(const struct spans_findings *findings)
{
	const struct view *view = &findings->report.view;
	struct time_range slowest = span_window(findings, listed_span(findings, 0));

	view_section(view, findings->question.lists_by_time ? "Ranges in order of time" :
							      "Slowest ranges");
	view_line(view, "Any report shows the first with --from %" PRIu64 "ns --to %" PRIu64 "ns",
		  slowest.from, slowest.to);
	print_spans(findings);
}

static struct number_text mean_running(const struct spans_findings *findings, size_t side)
{
	const struct slow_excess *excess = &findings->excess;
	struct cost cost = excess->costs[side];

	return units_cost(excess_per_range(excess, side,
					   cost.weight - (is_mixed(findings) ? cost.waiting : 0)),
			  unit_of(findings));
}

static void print_contrast(const struct spans_findings *findings)
{
	const struct view *view = &findings->report.view;
	const uint64_t *counts = findings->excess.counts;
	struct number_text limit = units_duration(findings->report.query.ranges.slower_than);

	view_section(view, "What slow ranges spend more on");
	if (!counts[SIDE_SLOW] || !counts[SIDE_USUAL]) {
		view_line(view, "%s range is slower than %s", counts[SIDE_SLOW] ? "Every" : "No",
			  limit.text);
		return;
	}
	view_line(view, "%s slower than %s, at a cost of %s each%s, against %s other%s at %s",
		  units_count(counts[SIDE_SLOW]).text, limit.text,
		  mean_running(findings, SIDE_SLOW).text, is_mixed(findings) ? " on the CPU" : "",
		  units_count(counts[SIDE_USUAL]).text, plural(counts[SIDE_USUAL]),
		  mean_running(findings, SIDE_USUAL).text);
	if (!findings->excess.rows.count) {
		view_line(view,
			  findings->has_waits ?
				  "No function costs more in them" :
				  "No function costs more in them: they may wait off the CPU");
		return;
	}
	view_line(view,
		  "Per range, with callees; ranked by Extra times New, the share of Slow that "
		  "is extra");
	if (report_total(&findings->report)->event.has_waits)
		view_line(view, "Waits count for the thread that ends a range, and for those that "
				"it may wait for");
	print_functions(findings);
}

/* CSV has room for one table. */
static void print_csv(const struct spans_findings *findings)
{
	if (findings->question.lists)
		print_spans(findings);
	else if (findings->report.query.ranges.has_threshold)
		print_functions(findings);
	else
		print_groups(findings, SHOWS_DURATIONS | SHOWS_COSTS);
}

void spans_print_tables(const struct spans_findings *findings)
{
	const struct view *view = &findings->report.view;

	if (view->format == FORMAT_CSV) {
		print_csv(findings);
		return;
	}
	report_print_heading(&findings->report, "Spans of %s", findings->report.query.ranges.title);
	if (!findings->question.lists) {
		view_section(view, "Duration of a range");
		print_groups(findings, SHOWS_DURATIONS);
		strips_print(findings);
		view_section(view, "Cost of a range");
		print_groups(findings, SHOWS_COSTS);
	}
	if (findings->shown_spans)
		print_slowest(findings);
	if (findings->question.lists)
		return;
	states_print_table(findings);
	if (findings->report.query.ranges.has_threshold)
		print_contrast(findings);
}
