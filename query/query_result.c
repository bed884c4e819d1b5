#include "query/query_result.h"

#include <inttypes.h>

#include "base/str.h"
#include "ingest/wait.h"
#include "query/broken_stacks.h"
#include "query/nameless_cost.h"
#include "query/ranges/within.h"

/* A sample dominates when it is most of the total, and this many times the others' mean. */
enum { DOMINANCE_FACTOR = 50 };
enum { OTHER_EVENTS_NAMED = 32 };

void query_result_deinit(struct query_result *result)
{
	array_free(&result->totals);
	array_free(&result->windows);
	array_free(&result->other_events);
	event_agreement_deinit(&result->agreement);
	array_free(&result->nameless);
	range_totals_destroy(result->ranges);
	warnings_deinit(&result->warnings);
	arena_deinit(&result->arena);
}

bool query_result_enter(struct query *query, const struct profile_scan *scan, struct error *err)
{
	struct query_result *result = &query->result;
	bool is_first = !result->sample_records;

	if (is_first)
		result->totals.count = 0;
	array_extend(&result->totals, scan->events.slots.count);
	for (size_t i = 0; i < scan->events.slots.count; i++) {
		struct event_slot *known = &result->totals.items[i].event;
		struct event_slot slot = scan->events.slots.items[i];
		const char *unit = query->weighs_by_samples ? "samples" : slot.unit;

		if (!known->name)
			*known = (struct event_slot){ arena_strdup(&result->arena, slot.name),
						      arena_strdup(&result->arena, unit),
						      arena_strdup(&result->arena,
								   slot.call_graph) };
		if (!str_equal(known->unit, unit) &&
		    query->projection.coverage < COVERS_RECORDED_EVENTS)
			return error_set(err, ERROR_USAGE,
					 "its %s counts %s, which cannot be added to %s", slot.name,
					 unit, known->unit);
		known->has_running |= slot.has_running;
		known->has_waits |= slot.has_waits;
	}
	return true;
}

static void note_other_events(struct query_result *result, const struct profile_scan *scan)
{
	for (size_t i = 0; i < scan->profile->events.count; i++) {
		const struct profile_event *event = &scan->profile->events.items[i];
		bool describes_waits = !event->measures_running && !event->is_wait;
		bool is_known = !event->samples || describes_waits ||
				str_equal(event->name, BARE_WAITS_NAME) ||
				event == scan->marker_event || event == scan->end_event ||
				scan->events.slot_plus_one.items[i];

		array_for_each (name, &result->other_events)
			is_known |= str_equal(*name, event->family);
		if (!is_known && result->other_events.count < OTHER_EVENTS_NAMED)
			array_push(&result->other_events,
				   arena_strdup(&result->arena, event->family));
	}
}

void query_result_leave(struct query *query, const struct profile_scan *scan)
{
	struct query_result *result = &query->result;
	const struct profile *profile = scan->profile;
	struct time_range times = profile->has_times ? profile->times : TIME_RANGE_EMPTY;
	struct time_range window = scan->window;

	if (window.to == UINT64_MAX)
		window = (struct time_range){ MAX(window.from, times.from), times.to };
	array_push(&result->windows,
		   (struct profile_window){ arena_strdup(&result->arena, profile->path), times,
					    window });
	result->sample_records += profile->sample_records;
	result->lost = saturating_add(result->lost, profile->lost);
	note_other_events(result, scan);
	nameless_cost_warn(query, scan->profile);
	if (scan->ranges)
		within_leave(query, scan);
}

static uint64_t selected_samples(const struct query_result *result)
{
	uint64_t samples = 0;

	array_for_each (total, &result->totals)
		samples = saturating_add(samples, total->cost.samples);
	return samples;
}

static void warn_of_emptiness(struct query *query)
{
	struct query_result *result = &query->result;
	const struct selection *selection = &query->selection;
	const struct pattern *name = selection->thread ? selection->thread : selection->process;
	const struct pattern *suspect = name		     ? name :
					selection->thread_of ? selection->thread_of :
							       selection->focus;
	AUTO_FREE char *suggestion =
		suspect ? matcher_suggest(suspect, query->frames, name != NULL) : mem_strdup("");

	if (!result->sample_records)
		warn(&result->warnings, WARN_NO_SAMPLES);
	else
		warn(&result->warnings, WARN_EMPTY_SELECTION, .count = result->sample_records,
		     .detail = suggestion);
}

static void warn_of_dominance(struct query_result *result)
{
	struct cost total = query_result_total(result)->cost;
	uint64_t heaviest = result->heaviest_sample;
	uint64_t rest = saturating_sub(total.weight, heaviest);

	if (total.samples > 1 && heaviest > rest &&
	    heaviest / DOMINANCE_FACTOR > rest / (total.samples - 1))
		warn(&result->warnings, WARN_DOMINANT_SAMPLE, .count = heaviest,
		     .total = total.weight);
}

static void warn_of_other_events(struct query *query)
{
	struct query_result *result = &query->result;
	AUTO_BUFFER struct buffer names = { 0 };

	array_for_each (name, &result->other_events)
		buffer_printf(&names, "%s%s", names.size ? ", " : "", *name);
	if (names.size && !query->events.names.count && !query->events.weight_field &&
	    query->events.off_cpu != OFF_CPU_ON && query->events.off_cpu != OFF_CPU_OFF &&
	    query->projection.coverage < COVERS_WAITS)
		warn(&result->warnings, WARN_OTHER_EVENTS,
		     .name = query_result_total(result)->event.name, .detail = buffer_text(&names));
}

void query_result_conclude(struct query *query)
{
	struct query_result *result = &query->result;
	const struct selection *selection = &query->selection;
	const struct pattern *patterns[] = {
		selection->thread,	   selection->process,	 selection->focus,
		selection->ignore,	   selection->hide,	 query->window.until_last,
		query->window.after_first, query->ranges.marker, query->ranges.marker_thread,
		query->ranges.names,	   selection->only,	 selection->thread_of,
		selection->excluded_thread
	};

	if (!selected_samples(result) && !warnings_find(&result->warnings, WARN_EMPTY_RANGES))
		warn_of_emptiness(query);
	if (query->projection.needs_callers &&
	    str_equal(query_result_total(result)->event.call_graph, "none"))
		warn(&result->warnings, WARN_NO_CALL_GRAPH);
	if (projection_counts_callers(&query->projection))
		broken_stacks_warn(query, NULL);
	if (query->projection.coverage < COVERS_RECORDED_EVENTS)
		warn_of_dominance(result);
	warn_of_other_events(query);
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		query_result_check_pattern(result, patterns[i]);
}

void query_result_check_pattern(struct query_result *result, const struct pattern *pattern)
{
	if (pattern && pattern_gave_up(pattern))
		warn(&result->warnings, WARN_REGEX_LIMIT, .name = pattern_describe(pattern));
}
