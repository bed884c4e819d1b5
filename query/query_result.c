#include "query/query_result.h"

#include <inttypes.h>

#include "base/str.h"
#include "query/ranges/within.h"

/* A sample dominates when it is most of the total, and this many times the others' mean. */
enum { DOMINANCE_FACTOR = 50 };
enum { OTHER_EVENTS_NAMED = 32 };

void query_result_deinit(struct query_result *result)
{
	array_free(&result->totals);
	array_free(&result->windows);
	array_free(&result->other_events);
	range_totals_destroy(result->ranges);
	warnings_deinit(&result->warnings);
	arena_deinit(&result->arena);
}

const struct truncation_words *truncation_words(enum truncation truncation)
{
	static const struct truncation_words words[TRUNCATION_COUNT] = {
		[TRUNCATION_COPY_TOO_SMALL] = { "copy-too-small", "the stack copy was too small",
						"record with --call-graph dwarf,65528, or try "
						"--stitch" },
		[TRUNCATION_MISSING_BINARY] = { "missing-binary", "a binary is missing",
						"point --symfs or --symdir at it" },
		[TRUNCATION_NO_CFI] = { "no-cfi", "some code has no unwind information",
					"build it with -fasynchronous-unwind-tables or frame "
					"pointers" },
	};
	return &words[truncation];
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
		    query->projection->coverage < COVERS_RECORDED_EVENTS)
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
		bool is_known = !event->samples || event->starts_wait ||
				event == scan->marker_event || scan->events.slot_plus_one.items[i];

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
	array_push(&result->windows, (struct profile_window){ profile->path, times, window });
	result->sample_records += profile->sample_records;
	result->lost = saturating_add(result->lost, profile->lost);
	note_other_events(result, scan);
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
	const struct pattern *suspect = name ? name : selection->focus;
	AUTO_FREE char *suggestion =
		suspect ? matcher_suggest(suspect, query->frames, name != NULL) : mem_strdup("");

	if (!result->sample_records)
		warnings_add(&result->warnings, "no-samples",
			     "the recording has no samples; record for longer, or at a higher "
			     "frequency");
	else
		warnings_add(&result->warnings, "empty-selection",
			     "none of the %" PRIu64
			     " samples is in the chosen event, window and selection "
			     "(`perfsift info` shows what there is)%s",
			     result->sample_records, suggestion);
}

static void warn_of_truncation(struct query_result *result)
{
	AUTO_BUFFER struct buffer causes = { 0 };
	uint64_t total = 0;

	for (enum truncation cause = TRUNCATION_NONE + 1; cause < TRUNCATION_COUNT; cause++) {
		if (!result->truncated[cause])
			continue;
		total += result->truncated[cause];
		buffer_printf(&causes, "%s%" PRIu64 " because %s (%s)", causes.size ? "; " : "",
			      result->truncated[cause], truncation_words(cause)->cause,
			      truncation_words(cause)->remedy);
	}
	if (total)
		warnings_add(&result->warnings, "truncated-stacks",
			     "%" PRIu64 " stack%s (%.1f%%) lost the outermost frames, and %s "
			     "at " FRAME_TRUNCATED_NAME ": %s",
			     total, plural(total), percent_of(total, selected_samples(result)),
			     total == 1 ? "starts" : "start", buffer_text(&causes));
}

static void warn_of_dominance(struct query_result *result)
{
	struct cost total = query_result_total(result)->cost;
	uint64_t heaviest = result->heaviest_sample;
	uint64_t rest = saturating_sub(total.weight, heaviest);

	if (total.samples > 1 && heaviest > rest &&
	    heaviest / DOMINANCE_FACTOR > rest / (total.samples - 1))
		warnings_add(&result->warnings, "dominant-sample",
			     "one sample dominates, with a period of %" PRIu64
			     " (%.1f%% of the total); "
			     "--weight samples counts each alike",
			     heaviest, percent_of(heaviest, total.weight));
}

static void warn_of_other_events(struct query *query)
{
	struct query_result *result = &query->result;
	AUTO_BUFFER struct buffer names = { 0 };

	array_for_each (name, &result->other_events)
		buffer_printf(&names, "%s%s", names.size ? ", " : "", *name);
	if (names.size && !query->events.names.count && query->events.off_cpu != OFF_CPU_ON &&
	    query->events.off_cpu != OFF_CPU_OFF &&
	    query->projection->coverage < COVERS_RECORDED_EVENTS)
		warnings_add(&result->warnings, "other-events",
			     "this is %s alone; --event chooses among the others: %s",
			     query_result_total(result)->event.name, buffer_text(&names));
}

void query_result_conclude(struct query *query)
{
	struct query_result *result = &query->result;
	const struct selection *selection = &query->selection;
	const struct pattern *patterns[] = {
		selection->thread,	   selection->process,	 selection->focus,
		selection->ignore,	   selection->hide,	 query->window.until_last,
		query->window.after_first, query->ranges.marker, query->ranges.marker_thread,
		query->ranges.names
	};

	if (!selected_samples(result) && !warnings_find(&result->warnings, "empty-ranges"))
		warn_of_emptiness(query);
	if (query->projection->needs_callers &&
	    str_equal(query_result_total(result)->event.call_graph, "none"))
		warnings_add(
			&result->warnings, "no-call-graph",
			"the samples have no call stacks; record with -g or --call-graph dwarf");
	warn_of_truncation(result);
	if (query->projection->coverage < COVERS_RECORDED_EVENTS)
		warn_of_dominance(result);
	warn_of_other_events(query);
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		query_result_check_pattern(result, patterns[i]);
}

void query_result_check_pattern(struct query_result *result, const struct pattern *pattern)
{
	if (pattern && pattern_gave_up(pattern))
		warnings_add(&result->warnings, "regex-limit",
			     "%s took too many steps on some names, which count as no match; make "
			     "it simpler",
			     pattern_describe(pattern));
}
