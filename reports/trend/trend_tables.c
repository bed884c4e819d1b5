#include <math.h>

#include "reports/trend/phrases.h"
#include "reports/trend/trend_print.h"

enum { SPARK_CELLS_MAX = 32, SPARK_LEVELS = 8 };
/* The height of a sparkline is at least so many times the noise, which then stays flat. */
enum { SPARK_NOISES = 16 };

static double mean_of(const struct trend_value *values, size_t count)
{
	double sum = 0, known = 0;

	for (size_t i = 0; i < count; i++) {
		sum += isnan(values[i].mean) ? 0 : values[i].mean;
		known += !isnan(values[i].mean);
	}
	return known > 0 ? sum / known : NAN;
}

/* A cell is the mean of as many points as it takes to fit them all. */
static char *sparkline(const struct rule_history *history, bool is_unicode)
{
	static const char *const blocks[SPARK_LEVELS] = { "\u2581", "\u2582", "\u2583", "\u2584",
							  "\u2585", "\u2586", "\u2587", "\u2588" };
	static const char *const ascii[SPARK_LEVELS] = { "_", ".", ":", "-", "=", "+", "*", "#" };
	size_t count = history->values.count, cells = MIN(count, (size_t)SPARK_CELLS_MAX);
	double means[SPARK_CELLS_MAX], low = INFINITY, high = -INFINITY;
	struct buffer line = { 0 };

	for (size_t i = 0; i < cells; i++) {
		size_t first = i * count / cells;

		means[i] = mean_of(history->values.items + first, (i + 1) * count / cells - first);
		low = fmin(low, means[i]);
		high = fmax(high, means[i]);
	}

	double noise = history->course.noise * sqrt((double)cells / (double)count);
	double height = fmax(high - low, fmin(SPARK_NOISES * noise * low, high));
	for (size_t i = 0; i < cells; i++) {
		double level =
			height > 0 ? round((SPARK_LEVELS - 1) * (means[i] - low) / height) : 0;

		buffer_puts(&line,
			    isnan(means[i]) ? " " : (is_unicode ? blocks : ascii)[(size_t)level]);
	}
	return buffer_release(&line);
}

static void add_change_cells(struct table *table, const struct trend_change *change,
			     const char *unit)
{
	table_cost(table, change->before, unit);
	table_cost(table, change->after, unit);
	if (isfinite(trend_change_percent(change)))
		table_percent_change(table, trend_change_percent(change));
	else
		table_blank(table);
}

static enum row_style style_of(const struct trend_change *change)
{
	if (change->kind == CHANGE_SPIKE || isnan(change->after) || change->after == change->before)
		return ROW_PLAIN;
	return change->after > change->before ? ROW_BAD : ROW_GOOD;
}

static void print_rules(const struct trend *trend, const struct view *view)
{
	static const struct column columns[] = {
		{ "Trend", "trend", COLUMN_TEXT },   { "Start", "start", COLUMN_NUMBER },
		{ "End", "end", COLUMN_NUMBER },     { "By", "percent", COLUMN_NUMBER },
		{ "Noise", "noise", COLUMN_NUMBER }, { "Rule", "rule", COLUMN_NAME },
	};
	struct table *table = table_create(view);

	table_add_columns(table, columns, COUNT_OF(columns));
	array_for_each (history, &trend->histories) {
		AUTO_FREE char *line =
			sparkline(history, view->unicode || view->format == FORMAT_MARKDOWN);
		struct trend_change overall = history_overall(history);

		table_add_row(table, style_of(&overall));
		table_text(table, line);
		add_change_cells(table, &overall, history->unit);
		table_percent(table, 100 * history->course.noise);
		table_text(table, history->rule->name);
	}
	table_print(table);
	table_destroy(table);
}

static void print_change(const struct trend *trend, const struct view *view,
			 const struct rule_history *history, size_t index)
{
	const struct trend_change *change = &history->course.changes.items[index];
	const struct change_cause *cause = &history->causes.items[index];
	AUTO_FREE char *place = phrase_place(trend, change);
	AUTO_FREE char *reserve = phrase_reserve(change, cause);
	AUTO_BUFFER struct buffer line = { 0 };

	buffer_printf(&line, "%s %s: %s to %s", change_kind_name(change->kind), place,
		      units_cost(change->before, history->unit).text,
		      units_cost(change->after, history->unit).text);
	if (isfinite(trend_change_percent(change)))
		buffer_printf(&line, " (%+.1f%%)", trend_change_percent(change));
	if (cause->function)
		buffer_printf(&line, ", mostly in %s", cause->function);
	if (reserve)
		buffer_printf(&line, "; %s", reserve);
	view_line(view, "%s%s", view->format == FORMAT_TEXT ? "  " : "", buffer_text(&line));
}

static void print_changes(const struct trend *trend, const struct view *view)
{
	size_t steady = 0;

	array_for_each (history, &trend->histories) {
		size_t count = history->course.changes.count;
		size_t first = saturating_sub(count, view->top);

		if (!count && !history->fault && !isnan(history->course.noise)) {
			steady++;
			continue;
		}
		view_section(view, "%s", history->rule->name);
		if (!count)
			view_line(view, "  %s", phrase_no_change(history));
		if (first)
			view_line(view, "  <%zu earlier>", first);
		for (size_t i = first; i < count; i++)
			print_change(trend, view, history, i);
	}
	if (!steady)
		return;
	view_blank_line(view);
	view_line(view, "No %srule has changed beyond noise.",
		  steady < trend->histories.count ? "other " : "");
}

/* A row for each point, and a column for each rule. */
static void print_points(const struct trend *trend, const struct view *view)
{
	struct table *table = table_create(view);

	table_add_column(table, (struct column){ "Point", "label", COLUMN_TEXT });
	table_add_column(table, (struct column){ "Runs", "runs", COLUMN_NUMBER });
	array_for_each (history, &trend->histories)
		table_add_column(table, (struct column){ history->rule->name, history->rule->name,
							 COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Steps", "steps", COLUMN_TEXT });
	for (size_t i = saturating_sub(trend->points.count, view->top); i < trend->points.count;
	     i++) {
		AUTO_BUFFER struct buffer stepped = { 0 };

		table_add_row(table, ROW_PLAIN);
		table_text(table, trend_label(trend, i));
		table_count(table, trend->points.items[i].run_count);
		array_for_each (history, &trend->histories) {
			table_cost(table, history->values.items[i].mean, history->unit);
			array_for_each (change, &history->course.changes)
				if (change->kind == CHANGE_STEP && change->last == i)
					buffer_printf(&stepped, "%s%s %s", stepped.size ? "; " : "",
						      history->rule->name,
						      change->after > change->before ? "up" :
										       "down");
		}
		table_text(table, buffer_text(&stepped));
	}
	table_print(table);
	table_destroy(table);
}

void trend_write_tables(const struct trend *trend, const struct view *view)
{
	AUTO_FREE char *title = phrase_title(trend);
	AUTO_FREE char *scope = phrase_scope(trend);

	view_heading(view, "%s", title);
	view_line(view, "%s", scope);
	view_blank_line(view);
	if (trend->shows_table || view->format == FORMAT_CSV)
		print_points(trend, view);
	else
		print_rules(trend, view);
	print_changes(trend, view);
}
