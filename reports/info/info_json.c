#include "query/broken_stacks.h"
#include "reports/info/info_findings.h"

static void write_events(const struct info *info, struct json *json)
{
	json_begin_array(json, "events");
	array_for_each (finding, &info->events) {
		const struct profile_event *event = &finding->event;

		if (event->is_derived && !finding->cost.samples)
			continue;
		json_begin_object(json, NULL);
		json_string(json, "name", event->name);
		report_json_cost_fields(&info->report, json, finding->cost);
		json_string(json, "unit", event->unit);
		json_string(json, "call_graph", event->call_graph);
		if (event->frequency)
			json_unsigned(json, "frequency", event->frequency);
		if (event->period)
			json_unsigned(json, "period", event->period);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_threads(const struct info *info, struct json *json)
{
	const struct frame_table *frames = info->report.query.frames;

	json_begin_array(json, "threads");
	for (size_t i = 0; i < info->stats.threads.count && i < info->report.view.top; i++) {
		const struct thread_stats *thread = &info->stats.threads.items[i];

		json_begin_object(json, NULL);
		json_signed(json, "pid", thread->pid.id);
		json_signed(json, "tid", thread->tid.id);
		json_string(json, "name", frame_table_name(frames, thread->name));
		json_string(json, "process", frame_table_name(frames, thread->process));
		json_unsigned(json, "samples", thread->samples);
		if (info->main_samples < info->samples)
			json_unsigned(json, "main_samples", thread->main_samples);
		if (!time_range_is_empty(thread->times)) {
			json_unsigned(json, "from", thread->times.from);
			json_unsigned(json, "to", thread->times.to);
		}
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_stacks(const struct stack_tally *stacks, struct json *json)
{
	json_begin_object(json, "stacks");
	json_unsigned(json, "whole", stacks->samples[TRUNCATION_NONE]);
	json_unsigned(json, "broken", stack_tally_broken(stacks));
	json_end_object(json);
	json_begin_object(json, "truncated");
	for (enum truncation cause = 0; cause < TRUNCATION_COUNT; cause++)
		if (truncation_is_broken(cause))
			json_unsigned(json, warning_kind_key(truncation_warning(cause)),
				      stacks->samples[cause]);
	json_end_object(json);
}

static void write_trust(const struct info *info, struct json *json)
{
	json_unsigned(json, "lost", info->report.query.result.lost);
	json_unsigned(json, "frames", info->frames);
	json_begin_object(json, "unresolved");
	json_unsigned(json, "frames", info->unresolved_frames);
	json_unsigned(json, "leaves", info->unresolved_leaves);
	json_begin_array(json, "binaries");
	array_for_each (finding, &info->unresolved) {
		json_begin_object(json, NULL);
		json_string(json, "binary", finding->binary);
		json_unsigned(json, "frames", finding->frames);
		json_unsigned(json, "leaves", finding->leaves);
		json_string(json, "cause", finding->cause);
		json_string(json, "remedy", finding->remedy);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);

	write_stacks(&info->report.query.result.stacks, json);
}

void info_write_json(const struct info *info)
{
	struct json json = report_begin_bare_json(&info->report);

	json_string(&json, "format", info->format);
	json_begin_object(&json, "recording");
	array_for_each (fact, &info->facts)
		json_string(&json, fact->key, fact->value);
	json_end_object(&json);
	json_unsigned(&json, "samples", info->report.query.result.sample_records);
	write_events(info, &json);
	if (info->main_samples < info->samples)
		json_string(&json, "main_event", info->main_event);
	write_threads(info, &json);
	json_begin_array(&json, "activity");
	for (size_t i = 0; i < ACTIVITY_BUCKETS; i++)
		json_unsigned(&json, NULL, info->stats.activity[i]);
	json_end_array(&json);
	write_trust(info, &json);
	report_end_json(&info->report, &json);
}
