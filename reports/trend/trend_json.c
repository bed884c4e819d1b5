#include "reports/comparison/present.h"
#include "reports/trend/trend_print.h"

static void write_points(const struct trend *trend, struct json *json)
{
	json_begin_array(json, "points");
	array_for_each (point, &trend->points) {
		json_begin_object(json, NULL);
		json_string(json, "label", point->label);
		json_unsigned(json, "runs", point->run_count);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_changes(const struct trend *trend, const struct rule_history *history,
			  struct json *json, const char *key, enum change_kind kind)
{
	json_begin_array(json, key);
	for (size_t i = 0; i < history->course.changes.count; i++) {
		const struct trend_change *change = &history->course.changes.items[i];

		if (change->kind != kind)
			continue;
		json_begin_object(json, NULL);
		if (kind != CHANGE_SPIKE)
			json_string(json, "from", trend_label(trend, change->first));
		json_string(json, "label", trend_label(trend, change->last));
		json_unsigned(json, "point", change->last);
		json_double(json, "before", change->before);
		json_double(json, "after", change->after);
		json_double(json, "percent", trend_change_percent(change));
		json_string(json, "function", history->causes.items[i].function);
		json_string(json, "doubt", history->causes.items[i].doubt);
		if (kind == CHANGE_STEP)
			json_bool(json, "rests_on_one_run", change->rests_on_one_run);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_rule(const struct trend *trend, const struct rule_history *history,
		       struct json *json)
{
	json_begin_object(json, NULL);
	json_string(json, "name", history->rule->name);
	json_string(json, "unit", history->unit);
	json_string(json, "fault", history->fault);
	json_double(json, "noise_percent", 100 * history->course.noise);
	json_begin_array(json, "values");
	array_for_each (value, &history->values)
		json_double(json, NULL, value->mean);
	json_end_array(json);
	json_begin_array(json, "shares");
	array_for_each (value, &history->values)
		json_double(json, NULL, value->share);
	json_end_array(json);
	write_changes(trend, history, json, "steps", CHANGE_STEP);
	write_changes(trend, history, json, "creeps", CHANGE_CREEP);
	write_changes(trend, history, json, "spikes", CHANGE_SPIKE);
	json_end_object(json);
}

void trend_write_json(const struct trend *trend, FILE *out)
{
	struct json json = present_begin_json(&trend->comparison, out, "trend", NULL);

	if (trend->comparison.report.per > 0)
		json_double(&json, "per", trend->comparison.report.per);
	write_points(trend, &json);
	json_begin_array(&json, "rules");
	array_for_each (history, &trend->histories)
		write_rule(trend, history, &json);
	json_end_array(&json);
	present_end_json(&trend->comparison, &json);
}
