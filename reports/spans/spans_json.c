#include "reports/spans/findings.h"

static void write_quantiles(struct json *json, const char *key, const uint64_t *values)
{
	json_begin_object(json, key);
	for (size_t i = 0; i < QUANTILE_COUNT; i++)
		json_unsigned(json, span_quantiles[i].key, values[i]);
	json_end_object(json);
}

static void write_groups(const struct spans_findings *findings, struct json *json)
{
	json_begin_array(json, "rows");
	for (size_t i = 0; i < findings->shown_groups; i++) {
		const struct span_group *group = &findings->groups.items[i];

		json_begin_object(json, NULL);
		json_string(json, "name", group->name);
		json_unsigned(json, "count", group->count);
		report_json_cost_fields(&findings->report, json, group->cost);
		write_quantiles(json, "duration", group->durations);
		write_quantiles(json, "range_weight", group->weights);
		json_end_object(json);
	}
	json_end_array(json);
	if (!findings->rest.count)
		return;
	json_begin_object(json, "rest");
	json_unsigned(json, "count", findings->rest.count);
	report_json_cost_fields(&findings->report, json, findings->rest.cost);
	json_end_object(json);
}

static void write_states(struct json *json, const struct state_times *times)
{
	json_begin_object(json, "states");
	for (size_t state = 0; state < STATE_COUNT; state++)
		json_unsigned(json, state_names[state], times->in[state]);
	json_end_object(json);
}

static void write_span(const struct spans_findings *findings, struct json *json,
		       const struct span *span)
{
	enum range_scope scope = owner_scope(span->owner);

	json_begin_object(json, NULL);
	json_string(json, "name", span->name);
	json_string(json, "recording",
		    findings->report.query.result.windows.items[span->source].path);
	if (scope != SCOPE_ALL)
		json_signed(json, scope == SCOPE_THREAD ? "tid" : "pid", owner_id(span->owner));
	json_unsigned(json, "start", span->time.from);
	json_unsigned(json, "end", span->time.to);
	json_unsigned(json, "from", span_window(findings, span).from);
	json_unsigned(json, "to", span_window(findings, span).to);
	json_unsigned(json, "duration", span->duration);
	json_unsigned(json, "samples", span->cost.samples);
	json_unsigned(json, "weight", span->cost.weight);
	report_json_waiting(&findings->report, json, span->cost);
	if (span->has_states) {
		json_signed(json, "ending_tid", owner_id(span->ending_thread));
		write_states(json, &span->states);
	}
	json_end_object(json);
}

static void write_side(const struct spans_findings *findings, struct json *json, const char *key,
		       size_t side)
{
	const struct slow_excess *excess = &findings->excess;
	const struct state_sum *states =
		&findings->states[side == SIDE_SLOW ? PACE_SLOW : PACE_USUAL];

	json_begin_object(json, key);
	json_unsigned(json, "count", excess->counts[side]);
	json_unsigned(json, "samples", excess->costs[side].samples);
	json_unsigned(json, "weight", excess->costs[side].weight);
	report_json_waiting(&findings->report, json, excess->costs[side]);
	json_unsigned(json, "duration", excess->durations[side]);
	if (states->count)
		write_states(json, &states->times);
	json_end_object(json);
}

static void write_contrast(const struct spans_findings *findings, struct json *json)
{
	const struct slow_excess *excess = &findings->excess;

	write_side(findings, json, "slow", SIDE_SLOW);
	write_side(findings, json, "others", SIDE_USUAL);
	json_begin_array(json, "functions");
	for (size_t i = 0; i < MIN(excess->rows.count, findings->report.view.top); i++) {
		const struct excess_row *row = &excess->rows.items[i];

		json_begin_object(json, NULL);
		json_string(json, "name", row->function->name);
		json_string(json, "binary", row->function->binary);
		json_double(json, "extra", row->extra);
		json_double(json, "extra_self", row->extra_self);
		if (event_slot_is_mixed(&report_total(&findings->report)->event))
			json_double(json, "extra_waiting", row->extra_waiting);
		json_double(json, "slow", row->slow);
		json_double(json, "others", row->usual);
		json_unsigned(json, "samples", row->samples);
		json_end_object(json);
	}
	json_end_array(json);
}

void spans_print_json(const struct spans_findings *findings)
{
	struct json json = report_begin_json(&findings->report);

	write_groups(findings, &json);
	json_begin_array(&json, findings->question.lists_by_time ? "by_time" : "slowest");
	for (size_t i = 0; i < findings->shown_spans; i++)
		write_span(findings, &json, listed_span(findings, i));
	json_end_array(&json);
	if (findings->report.query.ranges.has_threshold)
		write_contrast(findings, &json);
	else if (findings->states[PACE_UNCOMPARED].count)
		write_states(&json, &findings->states[PACE_UNCOMPARED].times);
	report_end_json(&findings->report, &json);
}
