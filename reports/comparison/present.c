#include "reports/comparison/present.h"

#include <math.h>

#include "base/str.h"
#include "reports/wording.h"

void row_names_init(struct row_names *names, const struct comparison *comparison,
		    const struct view *view)
{
	*names = (struct row_names){
		.report = { .query.frames = comparison_names(comparison),
			    .view = *view,
			    .keeps_parameters = comparison->report.keeps_parameters },
		.brief = { &names->report },
		.separator = " > ",
	};
}

void row_names_deinit(struct row_names *names)
{
	brief_names_deinit(&names->brief);
	buffer_deinit(&names->text);
}

void row_names_add(struct row_names *names, struct row_key row)
{
	for (size_t i = 0; i < row.length; i++)
		brief_names_add(&names->brief, row.ids[i]);
}

const char *row_names_get(struct row_names *names, struct row_key row)
{
	names->text.size = 0;
	for (size_t i = 0; i < row.length; i++)
		buffer_printf(&names->text, "%s%s", i ? names->separator : "",
			      brief_names_get(&names->brief, row.ids[i]));
	return buffer_text(&names->text);
}

void present_describe_scope(const struct comparison *comparison, struct buffer *line)
{
	const struct query *query = &comparison->sides[SIDE_HEAD].runs.items[0]->query;
	const struct event_slot *event = comparison_event(comparison);

	buffer_printf(line, "%s%s", event->name, report_waits_note(event));
	buffer_puts(line, window_is_requested(&query->window) ? ", a window in each recording" :
								", whole recordings");
	if (comparison->is_paired)
		buffer_puts(line, ", compared within pairs");
	if (ranges_are_requested(&query->ranges))
		buffer_printf(line, ", only within the ranges of %s", query->ranges.title);
	report_describe_selection(&query->selection, line);
	buffer_printf(line, ", %g%% confidence", 100 * (1 - comparison->alpha));
}

static uint64_t mean_elapsed(const struct side *side)
{
	uint64_t sum = 0;

	array_for_each (run, &side->runs)
		sum = saturating_add(sum, (*run)->elapsed);
	return side->runs.count ? sum / side->runs.count : 0;
}

static void describe_side(const struct side *side, const char *title, struct buffer *line)
{
	const struct run *first = side->runs.items[0];
	struct cost total = side_total(side);
	bool is_uncounted = false;

	array_for_each (run, &side->runs)
		is_uncounted |= (*run)->is_uncounted;
	if (side->runs.count == 1)
		buffer_printf(line, "%s: %s, ", title, profile_title(first->path));
	else
		buffer_printf(line, "%s: %zu runs, on average ", title, side->runs.count);
	buffer_puts(line, units_cost((double)total.weight * side_scale(side),
				     run_total(first)->event.unit)
				  .text);
	if (side->per > 0)
		buffer_printf(line, " per unit of work (%g a run)", side->per);
	if (side->is_per_range)
		buffer_printf(line, " per range (%g a run)",
			      side_units_of_work(side) / (double)side->runs.count);
	if (!is_uncounted)
		buffer_printf(line, ", from %s sample%s", units_count(total.samples).text,
			      plural(total.samples));
	if (side_has_elapsed(side))
		buffer_printf(line, "; %s elapsed", units_duration(mean_elapsed(side)).text);
}

static bool states_fact(const struct side *side, enum run_fact fact, const char *value)
{
	array_for_each (run, &side->runs)
		if (!(*run)->facts[fact] || str_equal((*run)->facts[fact], value))
			return true;
	return false;
}

/* What makes no run incomparable, but may explain a change. */
static void describe_differences(const struct comparison *comparison, struct buffer *lines)
{
	static const char *const titles[RUN_FACT_COUNT] = {
		[RUN_CPUS] = "number of CPUs",
		[RUN_KERNEL] = "kernel",
		[RUN_HOST] = "host",
		[RUN_RECORDER] = "recorder",
	};
	const struct side *base = &comparison->sides[SIDE_BASE];
	const struct run *head = comparison->sides[SIDE_HEAD].runs.items[0];
	const char *lead = "\nThe sides differ in ";

	for (enum run_fact fact = 0; base->runs.count && fact < RUN_FACT_COUNT; fact++) {
		if (!titles[fact] || !head->facts[fact] ||
		    states_fact(base, fact, head->facts[fact]))
			continue;
		buffer_printf(lines, "%s%s (%s, then %s)", lead, titles[fact],
			      base->runs.items[0]->facts[fact], head->facts[fact]);
		lead = ", ";
	}
}

void present_describe_sides(const struct comparison *comparison,
			    const char *const titles[SIDE_COUNT], struct buffer *lines)
{
	present_describe_scope(comparison, lines);
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		if (!comparison->sides[name].runs.count)
			continue;
		buffer_putc(lines, '\n');
		describe_side(&comparison->sides[name], titles[name], lines);
	}
	describe_differences(comparison, lines);
	if (warnings_find(comparison_warnings(comparison), WARN_SINGLE_RUN))
		buffer_puts(lines, "\nNoise between runs is unmeasured: there is one run a side.");
}

void present_sides(const struct comparison *comparison, const struct view *view,
		   const char *const titles[SIDE_COUNT])
{
	AUTO_BUFFER struct buffer lines = { 0 };

	present_describe_sides(comparison, titles, &lines);
	buffer_text(&lines);
	for (char *rest = lines.data; rest;)
		view_line(view, "%s", strsep(&rest, "\n"));
	array_for_each (doubt, &comparison->doubts.list) {
		AUTO_FREE char *message = warning_message(doubt);
		view_line(view, "Not comparable: %s", message);
	}
}

void present_change_columns(struct table *table, const char *const titles[SIDE_COUNT])
{
	table_add_column(table, (struct column){ titles[SIDE_BASE], "before", COLUMN_NUMBER });
	table_add_column(table, (struct column){ titles[SIDE_HEAD], "after", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Change", "change", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "By", "percent", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "Low", "percent_low", COLUMN_NUMBER });
	table_add_column(table, (struct column){ "High", "percent_high", COLUMN_NUMBER });
}

void present_change_cells(const struct comparison *comparison, struct table *table,
			  const struct row_change *change)
{
	const char *unit = comparison_event(comparison)->unit;
	struct interval interval = change_percent_interval(change, comparison->alpha);
	double percents[] = { change_percent(change), interval.low, interval.high };

	table_cost(table, change->contrast.base.mean, unit);
	table_cost(table, change->contrast.head.mean, unit);
	table_cost_change(table, change_amount(change), unit);
	for (size_t i = 0; i < COUNT_OF(percents); i++) {
		if (isfinite(percents[i]) && change->samples[SIDE_BASE] &&
		    (i == 0 || change_has_known_noise(change)))
			table_percent_change(table, percents[i]);
		else
			table_blank(table);
	}
}

static void write_side(struct json *json, const char *key, const struct side *side)
{
	json_begin_object(json, key);
	json_double(json, "cost", (double)side_total(side).weight * side_scale(side));
	if (side->per > 0)
		json_double(json, "per", side->per);
	if (side->is_per_range && side->runs.count)
		json_double(json, "per", side_units_of_work(side) / (double)side->runs.count);
	json_begin_array(json, "runs");
	array_for_each (run, &side->runs) {
		const struct event_total *total = run_total(*run);

		json_begin_object(json, NULL);
		json_string(json, "recording", (*run)->path);
		json_string(json, "event", total->event.name);
		if ((*run)->is_uncounted)
			json_null(json, "samples");
		else
			json_unsigned(json, "samples", total->cost.samples);
		json_unsigned(json, "weight", total->cost.weight);
		if (event_slot_is_mixed(&total->event))
			json_unsigned(json, "waiting", total->cost.waiting);
		if ((*run)->elapsed)
			json_unsigned(json, "elapsed", (*run)->elapsed);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

struct json present_begin_json(const struct comparison *comparison, FILE *out, const char *command,
			       const char *const keys[SIDE_COUNT])
{
	struct json json = { .out = out };

	json_begin_object(&json, NULL);
	json_unsigned(&json, "schema", REPORT_JSON_SCHEMA);
	json_string(&json, "command", command);
	json_string(&json, "event", comparison_event(comparison)->name);
	json_string(&json, "unit", comparison_event(comparison)->unit);
	json_double(&json, "alpha", comparison->alpha);
	json_bool(&json, "comparable", !comparison->doubts.list.count);
	for (enum side_name name = SIDE_BASE; keys && name < SIDE_COUNT; name++)
		if (comparison->sides[name].runs.count)
			write_side(&json, keys[name], &comparison->sides[name]);
	return json;
}

void present_json_path(const struct comparison *comparison, struct json *json, const char *key,
		       struct row_key row)
{
	json_begin_array(json, key);
	for (size_t i = 0; i < row.length; i++)
		json_string(json, NULL, frame_table_name(comparison_names(comparison), row.ids[i]));
	json_end_array(json);
}

void present_json_interval(struct json *json, const char *key, struct interval interval)
{
	json_begin_array(json, key);
	json_double(json, NULL, interval.low);
	json_double(json, NULL, interval.high);
	json_end_array(json);
}

void present_json_change(const struct comparison *comparison, struct json *json,
			 const struct row_change *change, const char *const keys[SIDE_COUNT])
{
	json_double(json, keys[SIDE_BASE], change->contrast.base.mean);
	json_double(json, keys[SIDE_HEAD], change->contrast.head.mean);
	json_double(json, "change", change_amount(change));
	present_json_interval(json, "interval", change_interval(change, comparison->alpha));
	json_double(json, "percent", change_percent(change));
	present_json_interval(json, "percent_interval",
			      change_percent_interval(change, comparison->alpha));
	json_string(json, "status", change_direction(change));
	json_bool(json, "significant", change->is_significant);
	json_double(json, "p", change->p);
	json_double(json, "q", change->q);
}

void present_end_json(const struct comparison *comparison, struct json *json)
{
	report_json_warnings(json, comparison_warnings(comparison));
	json_end_object(json);
}
