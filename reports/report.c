#include "reports/report.h"

#include <inttypes.h>

#include "base/str.h"
#include "query/broken_stacks.h"
#include "query/ranges/within.h"
#include "reports/shared/name_warnings.h"
#include "reports/shared/range_scope.h"
#include "reports/wording.h"

void *report_create(size_t size, const struct report_ops *ops, struct projection projection)
{
	struct report *report = mem_zeroed(1, size);

	report->ops = ops;
	report->query.projection = projection;
	return report;
}

void report_destroy(struct report *report)
{
	if (!report)
		return;
	if (report->ops->deinit)
		report->ops->deinit(report);
	query_result_deinit(&report->query.result);
	free(report);
}

struct report *report_if(struct report *report, bool ok)
{
	if (!ok)
		report_destroy(report);
	return ok ? report : NULL;
}

void report_connect(struct report *report, const struct request *request, struct context *context,
		    struct view view)
{
	const struct settings *settings = &request->settings;

	settings_apply(settings, context_frames(context, &settings->naming), &report->query);
	report->command = request->command;
	report->view = view;
	report->view.format = request->format;
	report->view.top = request->top;
	report->per = settings->per;
	report->keeps_parameters = settings->names_were_chosen;
}

bool report_read(struct report *report, const struct context *context, const string_list *paths,
		 struct error *err)
{
	struct query *query = &report->query;

	return report->ops->read ? report->ops->read(report, context, paths, err) :
				   query_run_files(context, paths, &query, 1, err);
}

static bool no_root(const struct query *query, struct error *err)
{
	AUTO_FREE char *suggestion = matcher_suggest(query->selection.root, query->frames, false);

	return error_set(err, ERROR_NO_MATCH, "the root %s is in no selected sample%s",
			 pattern_describe(query->selection.root), suggestion);
}

static struct match_cost match_of(const struct report *report)
{
	return (struct match_cost){ .all = report->matched, .broken = report->matched_broken };
}

bool report_conclude(struct report *report, struct error *err)
{
	if (report->query.result.failed) {
		*err = report->query.result.error;
		return false;
	}
	if (report->query.ranges.are_units_of_work && report->query.result.ranges)
		report->per = range_totals_divisor(report->query.result.ranges);
	warn_of_mangled_names(&report->query);
	if (report->query.selection.root && !report_total(report)->cost.samples)
		return no_root(&report->query, err);

	bool ok = !report->ops->conclude || report->ops->conclude(report, err);
	if (report->has_matched && projection_counts_callers(&report->query.projection)) {
		struct match_cost matched = match_of(report);
		broken_stacks_warn(&report->query, &matched);
	}
	return ok;
}

struct cost report_matched_at_most(const struct report *report)
{
	return broken_stacks_ceiling(&report->query, match_of(report));
}

bool report_print(struct report *report, struct error *err)
{
	if (report->ops->print)
		report->ops->print(report);
	range_scope_warn_if_unstated(&report->query);
	if (report->query.result.failed)
		*err = report->query.result.error;
	return !report->query.result.failed;
}

bool report_no_match(const struct report *report, const struct pattern *pattern, struct error *err)
{
	uint64_t selected = report_total(report)->cost.samples;
	AUTO_FREE char *suggestion = matcher_suggest(pattern, report->query.frames, false);

	return error_set(err, ERROR_NO_MATCH, "%s matches nothing in the %s selected sample%s%s",
			 pattern_describe(pattern), units_count(selected).text, plural(selected),
			 suggestion);
}

double report_shown_cost(const struct report *report, uint64_t weight)
{
	return report->per > 0 ? (double)weight / report->per : (double)weight;
}

static const char *per_what(const struct report *report)
{
	if (report->per <= 0)
		return "";
	return report->query.ranges.are_units_of_work ? " per range" : " per unit";
}

struct cost_text report_describe_cost(const struct report *report, struct cost cost)
{
	const char *unit = report_total(report)->event.unit;
	struct number_text weight = units_cost(report_shown_cost(report, cost.weight), unit);
	struct cost_text described;

	if (str_equal(unit, "samples") && report->per <= 0)
		snprintf(described.text, sizeof(described.text), "%s", weight.text);
	else
		snprintf(described.text, sizeof(described.text), "%s%s in %s sample%s", weight.text,
			 per_what(report), units_count(cost.samples).text, plural(cost.samples));
	if (event_slot_is_mixed(&report_total(report)->event)) {
		size_t length = strlen(described.text);

		snprintf(described.text + length, sizeof(described.text) - length,
			 " (%s running, %s waiting)",
			 units_cost(report_shown_cost(report,
						      saturating_sub(cost.weight, cost.waiting)),
				    unit)
				 .text,
			 units_cost(report_shown_cost(report, cost.waiting), unit).text);
	}
	return described;
}

const char *report_cost_title(const char *unit)
{
	return str_equal(unit, "ns") ? "Time" : "Weight";
}

const char *report_waits_note(const struct event_slot *event)
{
	if (!event->has_waits)
		return "";
	return event->has_running ? " (on and off the CPU)" : " (off the CPU)";
}

static void describe_ids(const char *title, const id_ranges *ranges, struct buffer *line)
{
	array_for_each (range, ranges) {
		if (range == ranges->items)
			buffer_printf(line, ", %s %" PRId64, title, range->first);
		else
			buffer_printf(line, ",%" PRId64, range->first);
		if (range->last != range->first)
			buffer_printf(line, "-%" PRId64, range->last);
	}
}

static void describe_pattern(const char *title, const struct pattern *pattern, struct buffer *line)
{
	if (pattern)
		buffer_printf(line, ", %s %s", title, pattern_describe(pattern));
}

void report_describe_selection(const struct selection *selection, struct buffer *line)
{
	const char *separator = ", only ";

	describe_pattern("thread", selection->thread, line);
	describe_pattern("threads that run", selection->thread_of, line);
	describe_pattern("not thread", selection->excluded_thread, line);
	describe_pattern("process", selection->process, line);
	describe_ids("pid", &selection->pids, line);
	describe_ids("tid", &selection->tids, line);
	describe_ids("CPU", &selection->cpus, line);
	describe_pattern("stacks with", selection->focus, line);
	describe_pattern("stacks without", selection->ignore, line);
	describe_pattern("hiding", selection->hide, line);
	describe_pattern("only frames of", selection->only, line);
	for (size_t state = 0; state_names[state]; state++) {
		if (selection->states & 1u << state) {
			buffer_printf(line, "%s%s", separator, state_names[state]);
			separator = " or ";
		}
	}
	if (selection->drops_unfinished_waits)
		buffer_puts(line, ", without unfinished waits");
}

static void describe_window(const struct query *query, struct buffer *line)
{
	const struct query_result *result = &query->result;
	const struct profile_window *first = &result->windows.items[0];
	const struct window_request *request = &query->window;
	struct number_text length = units_duration(time_range_length(first->times));

	if (result->windows.count > 1) {
		buffer_printf(line, "%s%zu recordings",
			      window_is_requested(request) ? "a window in each of " : "",
			      result->windows.count);
	} else if (time_range_is_empty(first->times)) {
		buffer_puts(line, "whole recording");
	} else if (!window_is_requested(request)) {
		buffer_printf(line, "whole recording of %s", length.text);
	} else {
		buffer_printf(
			line, "from %s to %s of %s",
			units_duration(saturating_sub(first->window.from, first->times.from)).text,
			units_duration(saturating_sub(first->window.to, first->times.from)).text,
			length.text);
	}
	if (request->after_first)
		buffer_printf(line, ", after the first %s", pattern_describe(request->after_first));
	if (request->until_last)
		buffer_printf(line, ", until the last %s", pattern_describe(request->until_last));
}

void report_print_heading(const struct report *report, const char *format, ...)
{
	AUTO_BUFFER struct buffer scope = { 0 };
	va_list args;

	va_start(args, format);
	AUTO_FREE char *title = mem_vprintf(format, args);
	va_end(args);

	const struct event_slot *event = &report_total(report)->event;
	buffer_printf(&scope, "%s%s, ", event->name, report_waits_note(event));
	describe_window(&report->query, &scope);
	report_describe_selection(&report->query.selection, &scope);
	if (report->query.ranges.are_units_of_work)
		buffer_puts(&scope, ", costs per range");
	else if (report->per > 0)
		buffer_printf(&scope, ", costs divided by %g", report->per);

	view_heading(&report->view, "%s", title);
	view_line(&report->view, "%s", buffer_text(&scope));
	range_scope_print(report);
	view_line(&report->view, "100%% is %s%s",
		  report_describe_cost(report, report_total(report)->cost).text,
		  selection_takes_everything(&report->query.selection) ? "" :
									 ", all that was selected");
}

static void write_window(struct json *json, struct time_range window)
{
	bool is_unknown = window.from == UINT64_MAX;

	json_unsigned(json, "from", is_unknown ? 0 : window.from);
	json_unsigned(json, "to", is_unknown ? 0 : window.to);
}

static void write_windows(struct json *json, const struct query_result *result)
{
	struct time_range all = TIME_RANGE_EMPTY;

	array_for_each (source, &result->windows)
		time_range_join(&all, source->window);
	json_begin_object(json, "window");
	write_window(json, all);
	json_end_object(json);
	if (result->windows.count == 1)
		return;

	json_begin_array(json, "windows");
	array_for_each (source, &result->windows) {
		json_begin_object(json, NULL);
		json_string(json, "recording", source->path);
		write_window(json, source->window);
		json_end_object(json);
	}
	json_end_array(json);
}

struct json report_begin_bare_json(const struct report *report)
{
	struct json json = { .out = report->view.out };

	json_begin_object(&json, NULL);
	json_unsigned(&json, "schema", REPORT_JSON_SCHEMA);
	json_string(&json, "command", report->command);
	if (report->per > 0)
		json_double(&json, "per", report->per);
	write_windows(&json, &report->query.result);
	range_scope_write_json(report, &json);
	return json;
}

static void write_broken(const struct report *report, struct json *json)
{
	const struct query *query = &report->query;

	report_json_cost(report, json, "broken", query->result.stacks.broken);
	if (report->has_matched)
		report_json_cost(report, json, "matched_at_most", report_matched_at_most(report));
	if (query->selection.focus || query->selection.root)
		report_json_cost(report, json, "broken_unselected",
				 query->result.filtered_stacks.broken);
}

struct json report_begin_json(const struct report *report)
{
	const struct event_total *total = report_total(report);
	struct json json = report_begin_bare_json(report);

	json_string(&json, "event", total->event.name);
	json_string(&json, "unit", total->event.unit);
	report_json_cost(report, &json, "total", total->cost);
	if (report->has_matched)
		report_json_cost(report, &json, "matched", report->matched);
	if (projection_counts_callers(&report->query.projection))
		write_broken(report, &json);
	return json;
}

void report_json_waiting(const struct report *report, struct json *json, struct cost cost)
{
	bool is_mixed = false;

	array_for_each (total, &report->query.result.totals)
		is_mixed |= event_slot_is_mixed(&total->event);
	if (is_mixed)
		json_unsigned(json, "waiting", cost.waiting);
}

void report_json_cost_fields(const struct report *report, struct json *json, struct cost cost)
{
	json_unsigned(json, "samples", cost.samples);
	json_unsigned(json, "weight", cost.weight);
	report_json_waiting(report, json, cost);
	if (report->per > 0)
		json_double(json, "cost", report_shown_cost(report, cost.weight));
}

void report_json_cost(const struct report *report, struct json *json, const char *key,
		      struct cost cost)
{
	json_begin_object(json, key);
	report_json_cost_fields(report, json, cost);
	json_end_object(json);
}

void report_json_warning_list(struct json *json, const char *key, const struct warnings *warnings)
{
	json_begin_array(json, key);
	array_for_each (warning, &warnings->list) {
		AUTO_FREE char *message = warning_message(warning);

		json_begin_object(json, NULL);
		json_string(json, "kind", warning_key(warning));
		json_string(json, "message", message);
		if (warning->repeats)
			json_unsigned(json, "repeats", warning->repeats);
		json_end_object(json);
	}
	json_end_array(json);
}

void report_json_warnings(struct json *json, const struct warnings *warnings)
{
	report_json_warning_list(json, "warnings", warnings);
}

void report_end_json(const struct report *report, struct json *json)
{
	report_json_warnings(json, &report->query.result.warnings);
	json_end_object(json);
}
