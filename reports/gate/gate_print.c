#include "reports/gate/gate_print.h"

#include <math.h>

#include "reports/comparison/present.h"

static const char *const TITLES[SIDE_COUNT] = { "Base", "Head" };

static const char *unit_of(const struct gate *gate)
{
	return comparison_event(gate->comparison)->unit;
}

static struct number_text describe_value(const struct gate *gate, enum limit_kind kind,
					 double value)
{
	struct number_text number;

	if (kind == LIMIT_COST)
		return units_cost(value, unit_of(gate));
	snprintf(number.text, sizeof(number.text), kind == LIMIT_INCREASE ? "%+.2f%%" : "%.2f%%",
		 value);
	return number;
}

static void describe_finding(const struct gate *gate, const struct check *check,
			     struct buffer *text)
{
	static const char *const subjects[] = { "the cost changed by", "the share is",
						"the cost is" };
	struct number_text low = describe_value(gate, check->kind, check->interval.low);

	if (isfinite(check->value))
		buffer_printf(text, "%s %s", subjects[check->kind],
			      describe_value(gate, check->kind, check->value).text);
	else
		buffer_printf(text, "the cost rose from nothing to %s",
			      units_cost(check->contrast.head.mean, unit_of(gate)).text);
	if (isfinite(check->interval.high))
		buffer_printf(text, " (%s to %s)", low.text,
			      describe_value(gate, check->kind, check->interval.high).text);
	else if (isfinite(check->interval.low))
		buffer_printf(text, " (%s or more)", low.text);
}

char *gate_describe_check(const struct gate *gate, const struct check *check)
{
	static const char *const relations[] = { "within", "which may be over", "over" };
	const char *side = check->kind == LIMIT_INCREASE ? " a side" : "";
	struct buffer text = { 0 };

	if (check->obstacle)
		return mem_printf("%s cannot be judged: %s", limit_key(check->kind),
				  check->obstacle);
	describe_finding(gate, check, &text);
	buffer_printf(&text, ", %s the limit of %s", relations[check->verdict],
		      describe_value(gate, check->kind, check->limit).text);
	if (check->runs_needed)
		buffer_printf(&text, "; about %zu runs%s would settle it", check->runs_needed,
			      side);
	else if (check->verdict == GATE_INCONCLUSIVE)
		buffer_printf(&text, "; it is too close for even %d runs%s", RUNS_FORESEEN_MAX,
			      side);
	return buffer_release(&text);
}

static void add_value(const struct gate *gate, struct table *table, enum limit_kind kind,
		      double value)
{
	if (!isfinite(value))
		table_blank(table);
	else if (kind == LIMIT_INCREASE)
		table_percent_change(table, value);
	else if (kind == LIMIT_SHARE)
		table_percent(table, value);
	else
		table_cost(table, value, unit_of(gate));
}

static void add_check(const struct gate *gate, struct table *table,
		      const struct judged_rule *judged, const struct check *check)
{
	static const enum row_style styles[] = { ROW_GOOD, ROW_PLAIN, ROW_BAD };

	table_add_row(table, styles[check->verdict]);
	table_text(table, gate_verdict_name(check->verdict));
	if (comparison_can_subtract(gate->comparison))
		table_cost(table, judged->cost.contrast.base.mean, unit_of(gate));
	table_cost(table, judged->cost.contrast.head.mean, unit_of(gate));
	table_text(table, limit_key(check->kind));
	add_value(gate, table, check->kind, check->limit);
	add_value(gate, table, check->kind, check->value);
	add_value(gate, table, check->kind, check->interval.low);
	add_value(gate, table, check->kind, check->interval.high);
	table_text(table, judged->rule->name);
}

/* The worst come first, so that they are what a cut summary keeps. */
static void print_checks(const struct gate *gate, const struct view *view)
{
	static const struct column columns[] = {
		{ "Head", "head", COLUMN_NUMBER },   { "Check", "check", COLUMN_TEXT },
		{ "Limit", "limit", COLUMN_NUMBER }, { "Found", "value", COLUMN_NUMBER },
		{ "Low", "low", COLUMN_NUMBER },     { "High", "high", COLUMN_NUMBER },
		{ "Rule", "name", COLUMN_NAME },
	};
	struct table *table = table_create(view);

	table_add_column(table, (struct column){ "Verdict", "verdict", COLUMN_TEXT });
	if (comparison_can_subtract(gate->comparison))
		table_add_column(table, (struct column){ "Base", "base", COLUMN_NUMBER });
	table_add_columns(table, columns, COUNT_OF(columns));
	for (int verdict = GATE_FAIL; verdict >= GATE_PASS; verdict--)
		array_for_each (judged, &gate->rules)
			array_for_each (check, &judged->checks)
				if ((int)check->verdict == verdict)
					add_check(gate, table, judged, check);
	table_print(table);
	table_destroy(table);
}

static void add_reason_columns(struct table *table, const struct judged_rule *judged)
{
	const char *grown =
		judged->reasons_are_callees ? "Callees that grew" : "Self costs that grew";
	const char *largest =
		judged->reasons_are_callees ? "Largest callees" : "Largest self costs";

	if (judged->reasons_grew) {
		present_change_columns(table, TITLES);
		table_add_column(table, (struct column){ "Status", "status", COLUMN_TEXT });
	} else {
		table_add_column(table, (struct column){ "Head", "head", COLUMN_NUMBER });
	}
	table_add_column(table, (struct column){ judged->reasons_grew ? grown : largest, "name",
						 COLUMN_NAME });
}

static void print_reasons(const struct gate *gate, const struct judged_rule *judged,
			  const struct view *view)
{
	struct table *table = table_create(view);
	struct row_names names;

	row_names_init(&names, gate->comparison, view);
	array_for_each (reason, &judged->reasons)
		row_names_add(&names, reason->row);
	add_reason_columns(table, judged);
	array_for_each (reason, &judged->reasons) {
		table_add_row(table, judged->reasons_grew ? present_style(reason) : ROW_PLAIN);
		if (judged->reasons_grew) {
			present_change_cells(gate->comparison, table, reason);
			present_status_cell(table, reason);
		} else {
			table_cost(table, reason->contrast.head.mean, unit_of(gate));
		}
		table_text(table, row_names_get(&names, reason->row));
	}
	table_print(table);
	table_destroy(table);
	row_names_deinit(&names);
}

void gate_print_details(const struct gate *gate, const struct judged_rule *judged,
			const struct view *view)
{
	array_for_each (check, &judged->checks) {
		AUTO_FREE char *sentence = gate_describe_check(gate, check);

		if (check->verdict != GATE_PASS)
			view_line(view, "%s", sentence);
	}
	if (judged->reasons.count)
		print_reasons(gate, judged, view);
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
	view_heading(view, "Gate: %s (%zu failed, %zu inconclusive, %zu passed)",
		     gate_verdict_name(gate->verdict), gate->counts[GATE_FAIL],
		     gate->counts[GATE_INCONCLUSIVE], gate->counts[GATE_PASS]);
	present_sides(gate->comparison, view, TITLES);
	view_blank_line(view);
	print_checks(gate, view);
	if (view->format == FORMAT_CSV)
		return;
	print_all_details(gate, GATE_FAIL, view);
	print_all_details(gate, GATE_INCONCLUSIVE, view);
}
