#include "reports/diff/findings.h"

#include <ctype.h>
#include <math.h>

#include "reports/comparison/present.h"

/* A longer regression_path is shown from its end. */
enum { REGRESSION_STEPS_SHOWN = 12 };

static const char *const TITLES[SIDE_COUNT] = { "Before", "After" };
static const char *const KEYS[SIDE_COUNT] = { "before", "after" };

static enum metric_kind kind_of(const struct diff *diff)
{
	return diff->metric.kind;
}

static bool has_pattern(const struct diff *diff)
{
	return kind_of(diff) == METRIC_CALLEES || kind_of(diff) == METRIC_CALLERS;
}

/* Its interval excludes zero, but so do some by chance among this many rows. */
static bool is_noise_among_many(const struct diff *diff, const struct row_change *change)
{
	return !change->is_significant && !change->is_all_or_none &&
	       change->p < diff->comparison.alpha;
}

static bool ends_in_self(const struct diff *diff)
{
	const struct frame *last = frame_table_get(comparison_names(&diff->comparison),
						   array_last(&diff->regression)->frame);
	return last->key.flags & FRAME_MARK && diff->regression.count > 1;
}

static const struct regression_step *culprit_of(const struct diff *diff)
{
	return array_last(&diff->regression) - ends_in_self(diff);
}

/* The sums of the rows that a view leaves out. Functions' totals overlap, and have no sum. */
static struct regression_step rest_of(const struct diff *diff, size_t shown)
{
	struct regression_step rest = { FRAME_NONE };

	if (kind_of(diff) == METRIC_FUNCTIONS && !diff->ranks_by_self)
		return (struct regression_step){ FRAME_NONE, NAN, NAN };
	for (size_t i = shown; i < diff->rows.count; i++) {
		const struct row_change *change = diff_ranked_change(diff, &diff->rows.items[i]);

		rest.before += change->contrast.base.mean;
		rest.after += change->contrast.head.mean;
	}
	return rest;
}

static void write_change(const struct diff *diff, struct json *json, const char *key,
			 const struct row_change *change)
{
	json_begin_object(json, key);
	present_json_change(&diff->comparison, json, change, KEYS);
	json_end_object(json);
}

static void write_row(const struct diff *diff, struct json *json, const struct diff_row *row)
{
	const struct comparison *comparison = &diff->comparison;

	json_begin_object(json, NULL);
	if (kind_of(diff) == METRIC_FUNCTIONS) {
		json_string(json, "name",
			    frame_table_name(comparison_names(comparison), *row->total.row.ids));
		write_change(diff, json, "self", &row->self);
		write_change(diff, json, "total", &row->total);
	} else {
		present_json_path(comparison, json, "path", row->total.row);
		present_json_change(comparison, json, &row->total, KEYS);
	}
	json_end_object(json);
}

static void write_costs(struct json *json, struct regression_step step)
{
	json_double(json, KEYS[SIDE_BASE], step.before);
	json_double(json, KEYS[SIDE_HEAD], step.after);
	json_double(json, "change", step.after - step.before);
}

static void write_regression(const struct diff *diff, struct json *json)
{
	const struct frame_table *stable = comparison_names(&diff->comparison);

	if (!diff->regression.count) {
		json_null(json, "regression");
		return;
	}
	json_begin_object(json, "regression");
	json_string(json, "culprit", frame_table_name(stable, culprit_of(diff)->frame));
	json_begin_array(json, "trail");
	array_for_each (step, &diff->regression) {
		json_begin_object(json, NULL);
		json_string(json, "name", frame_table_name(stable, step->frame));
		write_costs(json, *step);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void print_json(const struct diff *diff, FILE *out, size_t shown)
{
	struct json json = present_begin_json(&diff->comparison, out, "diff", KEYS);

	write_change(diff, &json, "overall", &diff->overall);
	json_begin_array(&json, "rows");
	for (size_t i = 0; i < shown; i++)
		write_row(diff, &json, &diff->rows.items[i]);
	json_end_array(&json);
	if (shown < diff->rows.count) {
		json_begin_object(&json, "rest");
		json_unsigned(&json, "rows", diff->rows.count - shown);
		write_costs(&json, rest_of(diff, shown));
		json_end_object(&json);
	}
	write_regression(diff, &json);
	present_end_json(&diff->comparison, &json);
}

static const char *noise_note(const struct row_change *change)
{
	if (!change_has_known_noise(change))
		return ", with unknown noise";
	return change->is_significant ? "" : ", within noise";
}

static void print_heading(const struct diff *diff, const struct view *view)
{
	const struct comparison *comparison = &diff->comparison;
	const struct row_change *overall = &diff->overall;
	struct interval interval = change_percent_interval(overall, comparison->alpha);
	const char *unit = comparison_event(comparison)->unit;
	AUTO_FREE char *percents =
		isfinite(interval.high) ?
			mem_printf(" (%+.2f%%, between %+.2f%% and %+.2f%%)",
				   change_percent(overall), interval.low, interval.high) :
			mem_strdup("");

	if (has_pattern(diff))
		view_heading(view, "Changes in the %c%ss of %s",
			     tolower((unsigned char)*diff->noun), diff->noun + 1,
			     pattern_describe(comparison->plan.metrics->breakdown.match));
	else if (kind_of(diff) == METRIC_LAYERS)
		view_heading(view, "Changes by layer");
	else
		view_heading(view, "Changes in the %s cost of functions",
			     diff->ranks_by_self ? "self" : "total");
	present_sides(comparison, view, TITLES);
	view_line(view, "%s: %s%s%s%s", has_pattern(diff) ? "Matched" : "In all",
		  change_amount(overall) > 0 ? "+" : "",
		  units_cost(change_amount(overall), unit).text, percents, noise_note(overall));
	view_blank_line(view);
}

static void add_costs(struct table *table, struct regression_step step, const char *unit)
{
	table_cost(table, step.before, unit);
	table_cost(table, step.after, unit);
	table_cost_change(table, step.after - step.before, unit);
}

static void add_columns(const struct diff *diff, struct table *table)
{
	present_change_columns(table, TITLES);
	table_add_column(table, (struct column){ "Status", "status", COLUMN_TEXT });
	if (diff->ranks_by_self)
		table_add_column(table, (struct column){ "Total", "total_change", COLUMN_NUMBER });
	else if (kind_of(diff) == METRIC_FUNCTIONS)
		table_add_column(table, (struct column){ "Self", "self_change", COLUMN_NUMBER });

	table_add_column(table,
			 (struct column){ diff->noun,
					  kind_of(diff) == METRIC_FUNCTIONS ? "name" : "path",
					  COLUMN_NAME });
}

static void add_rest(const struct diff *diff, struct table *table, size_t shown)
{
	enum { COST_COLUMNS = 3, COLUMNS_BEFORE_NAME = 7 };
	struct regression_step rest = rest_of(diff, shown);
	size_t blanks = COLUMNS_BEFORE_NAME + (kind_of(diff) == METRIC_FUNCTIONS);

	table_add_row(table, ROW_DIM);
	if (!isnan(rest.before)) {
		add_costs(table, rest, comparison_event(&diff->comparison)->unit);
		blanks -= COST_COLUMNS;
	}
	while (blanks--)
		table_blank(table);
	table_rest_name(table, "", diff->rows.count - shown);
}

/* "grew", "appeared, noise" and the like. CSV has no footnotes. */
static void add_status(const struct diff *diff, const struct view *view, struct table *table,
		       const struct row_change *change)
{
	bool is_on_both = !change->samples[SIDE_BASE] == !change->samples[SIDE_HEAD];
	const char *hedge = "noise";

	if (!change_has_known_noise(change))
		hedge = "untested";
	else if (change->is_all_or_none)
		hedge = "rare";
	else if (view->format != FORMAT_CSV && is_noise_among_many(diff, change))
		hedge = "noise*";

	AUTO_FREE char *hedged = mem_printf("%s, %s", change_direction(change), hedge);
	if (change->is_significant)
		table_text(table, change_direction(change));
	else
		table_text(table, change_has_known_noise(change) && is_on_both ? hedge : hedged);
}

static enum row_style style_of(const struct row_change *change)
{
	if (!change->is_significant)
		return change_has_known_noise(change) ? ROW_DIM : ROW_PLAIN;
	return change_amount(change) > 0 ? ROW_BAD : ROW_GOOD;
}

static void print_rows(const struct diff *diff, const struct view *view, struct row_names *names,
		       size_t shown)
{
	struct table *table = table_create(view);

	add_columns(diff, table);
	for (const struct diff_row *row = diff->rows.items; row < diff->rows.items + shown; row++) {
		const struct row_change *change = diff_ranked_change(diff, row);

		table_add_row(table, style_of(change));
		present_change_cells(&diff->comparison, table, change);
		add_status(diff, view, table, change);
		if (kind_of(diff) == METRIC_FUNCTIONS)
			table_cost_change(
				table,
				change_amount(diff->ranks_by_self ? &row->total : &row->self),
				comparison_event(&diff->comparison)->unit);
		table_text(table, row_names_get(names, row->total.row));
	}
	if (shown < diff->rows.count)
		add_rest(diff, table, shown);
	table_print(table);
	table_destroy(table);
}

static void explain_statuses(const struct diff *diff, const struct view *view, size_t shown)
{
	size_t tested = 0;
	bool has_starred = false, has_rare = false;

	for (size_t i = 0; i < diff->rows.count; i++) {
		const struct row_change *change = diff_ranked_change(diff, &diff->rows.items[i]);

		tested += change->samples[SIDE_BASE] || change->samples[SIDE_HEAD];
		has_starred |= i < shown && is_noise_among_many(diff, change);
		has_rare |= i < shown && change->is_all_or_none && !change->is_significant;
	}
	if (has_starred)
		view_line(view,
			  "noise*: its interval excludes zero, but by chance alone so do up to "
			  "%g%% of the %s rows. "
			  "More runs would tell.",
			  100 * diff->comparison.alpha, units_count(tested).text);
	if (has_rare)
		view_line(view, "rare: in every run of one side and in none of the other, but with "
				"too few samples to be sure.");
	if (has_starred || has_rare)
		view_blank_line(view);
}

static struct row_key path_of(const struct regression_step *step)
{
	return (struct row_key){ &step->frame, 1 };
}

static void print_regression(const struct diff *diff, const struct view *view,
			     struct row_names *names)
{
	size_t first = saturating_sub(diff->regression.count, REGRESSION_STEPS_SHOWN);
	struct table *table = table_create(view);

	view_heading(view, "The largest regression leads to %s%s",
		     row_names_get(names, path_of(culprit_of(diff))),
		     ends_in_self(diff) ? ", in its own code" : "");
	table_add_column(table, (struct column){ TITLES[SIDE_BASE], "before", COLUMN_NUMBER });
	table_add_column(table, (struct column){ TITLES[SIDE_HEAD], "after", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Change", "change", COLUMN_NUMBER });
	table_add_column(table, (struct column){ first ? "End of the call path" : "Call path",
						 "name", COLUMN_NAME });
	for (size_t i = first; i < diff->regression.count; i++) {
		const struct regression_step *step = &diff->regression.items[i];
		AUTO_FREE char *indent = mem_printf("%*s", (int)(i - first), "");

		table_add_row(table, step == culprit_of(diff) ? ROW_BAD : ROW_PLAIN);
		add_costs(table, *step, comparison_event(&diff->comparison)->unit);
		table_indented(table, indent, row_names_get(names, path_of(step)));
	}
	table_print(table);
	table_destroy(table);
}

void diff_print(struct report *report)
{
	const struct diff *diff = REPORT_OF(struct diff, report);
	const struct view *view = &report->view;
	size_t shown = MIN(diff->rows.count, view->top);
	struct row_names names;

	if (view->format == FORMAT_JSON) {
		print_json(diff, view->out, shown);
		return;
	}
	row_names_init(&names, &diff->comparison, view);
	if (kind_of(diff) == METRIC_CALLERS)
		names.separator = " < ";
	for (size_t i = 0; i < shown; i++)
		row_names_add(&names, diff->rows.items[i].total.row);
	array_for_each (step, &diff->regression)
		row_names_add(&names, path_of(step));

	print_heading(diff, view);
	print_rows(diff, view, &names, shown);
	view_blank_line(view);
	explain_statuses(diff, view, shown);
	if (!diff->has_grown)
		view_line(view, "No total cost has grown beyond noise.");
	else if (diff->regression.count && view->format != FORMAT_CSV)
		print_regression(diff, view, &names);
	row_names_deinit(&names);
}
