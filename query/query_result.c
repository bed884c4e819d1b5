#include "query/query_result.h"

#include <inttypes.h>

#include "base/str.h"
#include "query/ranges/within.h"

/* A sample dominates when it is most of the total, and this many times the others' mean. */
enum { DOMINANCE_FACTOR = 50 };
enum { OTHER_EVENTS_NAMED = 32 };

void outcome_deinit(struct outcome *outcome)
{
	array_free(&outcome->totals);
	array_free(&outcome->windows);
	array_free(&outcome->other_events);
	range_outcome_destroy(outcome->ranges);
	warnings_deinit(&outcome->warnings);
	arena_deinit(&outcome->arena);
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

bool outcome_enter(struct query *query, const struct visit *visit, struct error *err)
{
	struct outcome *outcome = &query->outcome;
	bool is_first = !outcome->sample_records;

	if (is_first)
		outcome->totals.count = 0;
	array_extend(&outcome->totals, visit->events.slots.count);
	for (size_t i = 0; i < visit->events.slots.count; i++) {
		struct event_slot *known = &outcome->totals.items[i].event;
		struct event_slot slot = visit->events.slots.items[i];
		const char *unit = query->weighs_by_samples ? "samples" : slot.unit;

		if (!known->name)
			*known = (struct event_slot){ arena_strdup(&outcome->arena, slot.name),
						      arena_strdup(&outcome->arena, unit),
						      arena_strdup(&outcome->arena,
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

static void note_other_events(struct outcome *outcome, const struct visit *visit)
{
	for (size_t i = 0; i < visit->source->events.count; i++) {
		const struct source_event *event = &visit->source->events.items[i];
		bool is_known = !event->samples || event->starts_wait ||
				event == visit->marker_event ||
				visit->events.slot_plus_one.items[i];

		array_for_each (name, &outcome->other_events)
			is_known |= str_equal(*name, event->family);
		if (!is_known && outcome->other_events.count < OTHER_EVENTS_NAMED)
			array_push(&outcome->other_events,
				   arena_strdup(&outcome->arena, event->family));
	}
}

void outcome_leave(struct query *query, const struct visit *visit)
{
	struct outcome *outcome = &query->outcome;
	const struct source *source = visit->source;
	struct time_range times = source->has_times ? source->times : TIME_RANGE_EMPTY;
	struct time_range window = visit->window;

	if (window.to == UINT64_MAX)
		window = (struct time_range){ MAX(window.from, times.from), times.to };
	array_push(&outcome->windows, (struct source_window){ source->path, times, window });
	outcome->sample_records += source->sample_records;
	outcome->lost = saturating_add(outcome->lost, source->lost);
	note_other_events(outcome, visit);
	if (visit->ranges)
		within_leave(query, visit);
}

static uint64_t selected_samples(const struct outcome *outcome)
{
	uint64_t samples = 0;

	array_for_each (total, &outcome->totals)
		samples = saturating_add(samples, total->cost.samples);
	return samples;
}

static void warn_of_emptiness(struct query *query)
{
	struct outcome *outcome = &query->outcome;
	const struct selection *selection = &query->selection;
	const struct pattern *name = selection->thread ? selection->thread : selection->process;
	const struct pattern *suspect = name ? name : selection->focus;
	AUTO_FREE char *suggestion =
		suspect ? matcher_suggest(suspect, query->frames, name != NULL) : mem_strdup("");

	if (!outcome->sample_records)
		warnings_add(&outcome->warnings, "no-samples",
			     "the recording has no samples; record for longer, or at a higher "
			     "frequency");
	else
		warnings_add(&outcome->warnings, "empty-selection",
			     "none of the %" PRIu64
			     " samples is in the chosen event, window and selection "
			     "(`perfsift info` shows what there is)%s",
			     outcome->sample_records, suggestion);
}

static void warn_of_truncation(struct outcome *outcome)
{
	AUTO_BUFFER struct buffer causes = { 0 };
	uint64_t total = 0;

	for (enum truncation cause = TRUNCATION_NONE + 1; cause < TRUNCATION_COUNT; cause++) {
		if (!outcome->truncated[cause])
			continue;
		total += outcome->truncated[cause];
		buffer_printf(&causes, "%s%" PRIu64 " because %s (%s)", causes.size ? "; " : "",
			      outcome->truncated[cause], truncation_words(cause)->cause,
			      truncation_words(cause)->remedy);
	}
	if (total)
		warnings_add(&outcome->warnings, "truncated-stacks",
			     "%" PRIu64 " stack%s (%.1f%%) lost the outermost frames, and %s "
			     "at " FRAME_TRUNCATED_NAME ": %s",
			     total, plural(total), percent_of(total, selected_samples(outcome)),
			     total == 1 ? "starts" : "start", buffer_text(&causes));
}

static void warn_of_dominance(struct outcome *outcome)
{
	struct cost total = outcome_total(outcome)->cost;
	uint64_t heaviest = outcome->heaviest_sample;
	uint64_t rest = saturating_sub(total.weight, heaviest);

	if (total.samples > 1 && heaviest > rest &&
	    heaviest / DOMINANCE_FACTOR > rest / (total.samples - 1))
		warnings_add(&outcome->warnings, "dominant-sample",
			     "one sample dominates, with a period of %" PRIu64
			     " (%.1f%% of the total); "
			     "--weight samples counts each alike",
			     heaviest, percent_of(heaviest, total.weight));
}

static void warn_of_other_events(struct query *query)
{
	struct outcome *outcome = &query->outcome;
	AUTO_BUFFER struct buffer names = { 0 };

	array_for_each (name, &outcome->other_events)
		buffer_printf(&names, "%s%s", names.size ? ", " : "", *name);
	if (names.size && !query->events.names.count && query->events.off_cpu != OFF_CPU_ON &&
	    query->events.off_cpu != OFF_CPU_OFF &&
	    query->projection->coverage < COVERS_RECORDED_EVENTS)
		warnings_add(&outcome->warnings, "other-events",
			     "this is %s alone; --event chooses among the others: %s",
			     outcome_total(outcome)->event.name, buffer_text(&names));
}

void outcome_conclude(struct query *query)
{
	struct outcome *outcome = &query->outcome;
	const struct selection *selection = &query->selection;
	const struct pattern *patterns[] = {
		selection->thread,	   selection->process,	 selection->focus,
		selection->ignore,	   selection->hide,	 query->window.until_last,
		query->window.after_first, query->ranges.marker, query->ranges.marker_thread,
		query->ranges.names
	};

	if (!selected_samples(outcome) && !warnings_find(&outcome->warnings, "empty-ranges"))
		warn_of_emptiness(query);
	if (query->projection->needs_callers &&
	    str_equal(outcome_total(outcome)->event.call_graph, "none"))
		warnings_add(
			&outcome->warnings, "no-call-graph",
			"the samples have no call stacks; record with -g or --call-graph dwarf");
	warn_of_truncation(outcome);
	if (query->projection->coverage < COVERS_RECORDED_EVENTS)
		warn_of_dominance(outcome);
	warn_of_other_events(query);
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		outcome_check_pattern(outcome, patterns[i]);
}

void outcome_check_pattern(struct outcome *outcome, const struct pattern *pattern)
{
	if (pattern && pattern_gave_up(pattern))
		warnings_add(&outcome->warnings, "regex-limit",
			     "%s took too many steps on some names, which count as no match; make "
			     "it simpler",
			     pattern_describe(pattern));
}
