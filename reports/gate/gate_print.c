#include "reports/gate/gate_print.h"

#include <math.h>

#include "reports/comparison/present.h"

static const char *const TITLES[SIDE_COUNT] = { "Base", "Head" };

static struct number_text describe_value(const struct check *check, double value)
{
	bool is_change = limit_is_on_growth(check->kind);
	struct number_text number;

	if (check_is_in_percent(check))
		snprintf(number.text, sizeof(number.text), is_change ? "%+.2f%s" : "%.2f%s", value,
			 check->is_floored ? " points" : "%");
	else
		snprintf(number.text, sizeof(number.text), "%s%.60s",
			 is_change && value >= 0 ? "+" : "", units_cost(value, check->unit).text);
	return number;
}

static void describe_finding(const struct judged_rule *judged, const struct check *check,
			     struct buffer *text)
{
	const char *subject = limit_is_on_share(check->kind) ? "the share" :
			      judged->rule->measures_elapsed ? "the elapsed time" :
							       "the cost";
	struct number_text low = describe_value(check, check->interval.low);

	if (isfinite(check->value))
		buffer_printf(text, "%s %s %s", subject,
			      limit_is_on_growth(check->kind) ? "changed by" : "is",
			      describe_value(check, check->value).text);
	else
		buffer_printf(text, "the cost rose from nothing to %s",
			      units_cost(judged->cost.head.mean, check->unit).text);
	if (isfinite(check->interval.high))
		buffer_printf(text, " (%s to %s)", low.text,
			      describe_value(check, check->interval.high).text);
	else if (isfinite(check->interval.low))
		buffer_printf(text, " (%s or more)", low.text);
}

char *gate_describe_check(const struct judged_rule *judged, const struct check *check)
{
	static const char *const relations[] = { "within", "which may be over", "over" };
	const char *side = limit_is_on_growth(check->kind) ? " a side" : "";
	struct buffer text = { 0 };

	if (judged->fault)
		return mem_strdup(judged->fault);
	if (check->obstacle)
		return mem_printf("%s cannot be judged: %s", check_key(check), check->obstacle);
	describe_finding(judged, check, &text);
	buffer_printf(&text, ", %s the %s of %s",
		      relations[check->reserve ? GATE_PASS : check->verdict],
		      check->is_floored ? "min-change" : "limit",
		      describe_value(check, check->limit).text);
	if (check->reserve)
		buffer_printf(&text, "; but %s", check->reserve);
	else if (check->runs_needed)
		buffer_printf(&text, "; about %zu runs%s would settle it", check->runs_needed,
			      side);
	else if (check->verdict == GATE_INCONCLUSIVE)
		buffer_printf(&text, "; it is too close for even %d runs%s", RUNS_FORESEEN_MAX,
			      side);
	return buffer_release(&text);
}

static void add_value(struct table *table, const struct check *check, double value)
{
	bool is_change = limit_is_on_growth(check->kind);

	if (!isfinite(value))
		table_blank(table);
	else if (check_is_in_percent(check))
		(is_change ? table_percent_change : table_percent)(table, value);
	else
		(is_change ? table_cost_change : table_cost)(table, value, check->unit);
}

static void add_check(const struct gate *gate, struct table *table, bool is_name_first,
		      const struct judged_rule *judged, const struct check *check)
{
	static const enum row_style styles[] = { ROW_GOOD, ROW_PLAIN, ROW_BAD };

	table_add_row(table, styles[check->verdict]);
	if (is_name_first)
		table_text(table, judged->rule->name);
	table_text(table, gate_verdict_name(check->verdict));
	if (comparison_can_subtract(gate->comparison))
		table_cost(table, judged->cost.base.mean, judged->unit);
	table_cost(table, judged->cost.head.mean, judged->unit);
	table_text(table, check_key(check));
	add_value(table, check, check->limit);
	add_value(table, check, judged->fault ? NAN : check->value);
	add_value(table, check, check->interval.low);
	add_value(table, check, check->interval.high);
	if (!is_name_first)
		table_text(table, judged->rule->name);
}

/* The worst come first, so that they are what a cut summary keeps. CSV has names last. */
static void print_checks(const struct gate *gate, const struct view *view)
{
	static const struct column name = { "Rule", "name", COLUMN_NAME };
	static const struct column columns[] = {
		{ "Head", "head", COLUMN_NUMBER },   { "Check", "check", COLUMN_TEXT },
		{ "Limit", "limit", COLUMN_NUMBER }, { "Found", "value", COLUMN_NUMBER },
		{ "Low", "low", COLUMN_NUMBER },     { "High", "high", COLUMN_NUMBER },
	};
	bool is_name_first = view->format != FORMAT_CSV;
	struct table *table = table_create(view);

	if (is_name_first)
		table_add_column(table, name);
	table_add_column(table, (struct column){ "Verdict", "verdict", COLUMN_TEXT });
	if (comparison_can_subtract(gate->comparison))
		table_add_column(table, (struct column){ "Base", "base", COLUMN_NUMBER });
	table_add_columns(table, columns, COUNT_OF(columns));
	if (!is_name_first)
		table_add_column(table, name);
	for (int verdict = GATE_FAIL; verdict >= GATE_PASS; verdict--)
		array_for_each (judged, &gate->rules)
			array_for_each (check, &judged->checks)
				if ((int)check->verdict == verdict)
					add_check(gate, table, is_name_first, judged, check);
	table_print(table);
	table_destroy(table);
}

static void print_blame(const struct gate *gate, const struct blame *blame, const char *grown,
			const char *largest, const struct view *view)
{
	struct row_names names;

	if (!blame->rows.count)
		return;

	struct table *table = table_create(view);
	row_names_init(&names, gate->comparison, view);
	array_for_each (row, &blame->rows)
		row_names_add(&names, row->row);
	table_add_column(
		table, (struct column){ blame->has_grown ? grown : largest, "name", COLUMN_NAME });
	if (blame->has_grown)
		present_change_columns(table, TITLES);
	else
		table_add_column(table, (struct column){ "Head", "head", COLUMN_NUMBER });
	array_for_each (row, &blame->rows) {
		table_add_row(table, blame->has_grown ? ROW_BAD : ROW_PLAIN);
		table_text(table, row_names_get(&names, row->row));
		if (blame->has_grown)
			present_change_cells(gate->comparison, table, row);
		else
			table_cost(table, row->contrast.head.mean,
				   comparison_event(gate->comparison)->unit);
	}
	view_blank_line(view);
	table_print(table);
	table_destroy(table);
	row_names_deinit(&names);
}

void gate_print_details(const struct gate *gate, const struct judged_rule *judged,
			const struct view *view)
{
	const struct gate_rule *rule = judged->rule;

	if (judged->fault) {
		view_line(view, "%s", judged->fault);
		return;
	}
	array_for_each (check, &judged->checks) {
		AUTO_FREE char *sentence = gate_describe_check(judged, check);

		if (check->verdict != GATE_PASS)
			view_line(view, "%s", sentence);
	}
	if (judged->verdict == GATE_FAIL && !rule->measures_elapsed &&
	    !judged->functions.rows.count)
		view_line(view, "no single function grew beyond noise");
	if (gate_rule_is_of_sets(rule)) {
		print_blame(gate, &judged->functions, "Owners to blame", "Largest owners", view);
		return;
	}
	print_blame(gate, &judged->functions, "Functions to blame", "Largest functions", view);
	if (gate->comparison->plan.metrics[rule->metric].kind == METRIC_CALLEES)
		print_blame(gate, &judged->callees, "Callees that grew", "Largest callees", view);
}

static void print_all_details(const struct gate *gate, enum gate_verdict verdict,
			      const struct view *view)
{
	array_for_each (judged, &gate->rules) {
		if (judged->verdict != verdict)
			continue;
		view_section(view, "%s: %s", judged->rule->name, gate_verdict_name(verdict));
		gate_print_details(gate, judged, view);
	}
}

void gate_print(const struct gate *gate, const struct view *view)
{
	if (view->format == FORMAT_CSV) {
		print_checks(gate, view);
		return;
	}
	view_heading(view, "Gate: %s (%zu failed, %zu inconclusive, %zu passed)",
		     gate_verdict_name(gate->verdict), gate->counts[GATE_FAIL],
		     gate->counts[GATE_INCONCLUSIVE], gate->counts[GATE_PASS]);
	print_all_details(gate, GATE_FAIL, view);
	print_all_details(gate, GATE_INCONCLUSIVE, view);
	view_section(view, "All rules");
	print_checks(gate, view);
	view_section(view, "Runs");
	present_sides(gate->comparison, view, TITLES);
	if (gate->stopped_by)
		view_line(view, "Recording reached --%s before every rule was settled.",
			  gate->stopped_by);
}
