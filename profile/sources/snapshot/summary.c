#include "profile/sources/snapshot/summary.h"

#include "ingest/events.h"

/* Lists that are searched from end to end. */
enum { FACTS_MAX = 1 << 10, WARNINGS_MAX = 1 << 10 };

enum {
	HAS_TIMES = 1,
	LACKS_SAMPLE_COUNTS = 2,
	HAS_INLINED = 4,
	HAS_LINES = 8,
	HAS_TIME_BLOCKS = 16,
	NAMELESS_SHIFT = 5, /* of two bits */
};
enum {
	MEASURES_RUNNING = 1,
	STARTS_WAIT = 2,
	IS_WAIT = 4,
	IS_DERIVED = 8,
	IS_ADDED_COUNTER = 16,
	HAS_SKID = 32,
	IS_SECOND_CHOICE = 64,
};

void summary_deinit(struct summary *summary)
{
	array_free(&summary->events);
	array_free(&summary->facts);
	array_free(&summary->gaps);
	warnings_deinit(&summary->warnings);
	arena_deinit(&summary->arena);
}

static void put_text(struct buffer *into, const char *text)
{
	buffer_append(into, text, strlen(text) + 1);
}

static void put_event(struct buffer *into, const struct profile_event *event)
{
	put_text(into, event->name);
	put_text(into, event->family);
	put_text(into, event->unit);
	put_text(into, event->call_graph);
	buffer_put_varint(into, event->frequency);
	buffer_put_varint(into, event->period);
	buffer_put_varint(into, event->samples);
	buffer_put_varint(into, event->measures_running * MEASURES_RUNNING |
					event->starts_wait * STARTS_WAIT |
					event->is_wait * IS_WAIT | event->is_derived * IS_DERIVED |
					event->is_added_counter * IS_ADDED_COUNTER |
					event->has_skid * HAS_SKID |
					event->is_second_choice * IS_SECOND_CHOICE);
}

static void put_three_texts(struct buffer *into, const char *first, const char *second,
			    const char *third)
{
	put_text(into, first);
	put_text(into, second);
	put_text(into, third);
}

void summary_encode(const struct summary *summary, struct buffer *contents)
{
	buffer_put_varint(contents, summary->has_times * HAS_TIMES |
					    summary->lacks_sample_counts * LACKS_SAMPLE_COUNTS |
					    summary->detail.has_inlined * HAS_INLINED |
					    summary->detail.has_lines * HAS_LINES |
					    summary->has_time_blocks * HAS_TIME_BLOCKS |
					    summary->nameless_detail << NAMELESS_SHIFT);
	buffer_put_varint(contents, summary->recordings);
	buffer_put_varint(contents, summary->times.from);
	buffer_put_varint(contents, summary->times.to);
	buffer_put_varint(contents, summary->sample_records);
	buffer_put_varint(contents, summary->lost);

	buffer_put_varint(contents, summary->events.count);
	array_for_each (event, &summary->events)
		put_event(contents, event);
	buffer_put_varint(contents, summary->facts.count);
	array_for_each (fact, &summary->facts)
		put_three_texts(contents, fact->key, fact->title, fact->value);
	buffer_put_varint(contents, summary->gaps.count);
	array_for_each (gap, &summary->gaps)
		put_three_texts(contents, gap->binary, gap->why.detail, gap->why.other_detail);
	buffer_put_varint(contents, summary->warnings.list.count);
	array_for_each (warning, &summary->warnings.list) {
		put_text(contents, warning_key(warning));
		put_text(contents, warning->detail);
		buffer_put_varint(contents, warning_is_damage(warning));
		buffer_put_varint(contents, warning->repeats);
	}
	buffer_put_varint(contents, summary->run);
	buffer_put_varint(contents, summary->elapsed);
	put_text(contents, summary->path);
	array_for_each (event, &summary->events) {
		buffer_put_varint(contents, event->field_count);
		for (size_t i = 0; i < event->field_count; i++)
			put_text(contents, event->fields[i]);
	}
	array_for_each (gap, &summary->gaps)
		buffer_put_varint(contents, gap->is_stripped);
}

struct summary_decoder {
	struct summary *summary;
	struct cursor bytes;
};

static const char *take_text(struct summary_decoder *decoder)
{
	return arena_strdup(&decoder->summary->arena, cursor_string(&decoder->bytes));
}

static void take_event(struct summary_decoder *decoder)
{
	struct profile_event event = { take_text(decoder) };

	event.family = take_text(decoder);
	event.unit = take_text(decoder);
	event.call_graph = take_text(decoder);
	event.frequency = cursor_varint(&decoder->bytes);
	event.period = cursor_varint(&decoder->bytes);
	event.samples = cursor_varint(&decoder->bytes);

	uint64_t flags = cursor_varint(&decoder->bytes);
	event.measures_running = flags & MEASURES_RUNNING;
	event.starts_wait = flags & STARTS_WAIT;
	event.is_wait = flags & IS_WAIT;
	event.is_derived = flags & IS_DERIVED;
	event.is_added_counter = flags & IS_ADDED_COUNTER;
	event.has_skid = flags & HAS_SKID;
	event.is_second_choice = flags & IS_SECOND_CHOICE;
	array_push(&decoder->summary->events, event);
}

static void take_fields(struct summary_decoder *decoder, struct profile_event *event)
{
	const char *names[EVENT_FIELDS_LIMIT];
	uint64_t count = cursor_varint(&decoder->bytes);

	decoder->bytes.failed |= count > EVENT_FIELDS_LIMIT || (count && event->is_wait);
	if (decoder->bytes.failed)
		return;
	for (size_t i = 0; i < count; i++)
		names[i] = take_text(decoder);
	event->fields = arena_copy(&decoder->summary->arena, names, count * sizeof(*names));
	event->field_count = count;
}

static void take_fact(struct summary_decoder *decoder)
{
	struct profile_fact fact = { take_text(decoder) };

	fact.title = take_text(decoder);
	fact.value = take_text(decoder);
	array_push(&decoder->summary->facts, fact);
}

static void take_gap(struct summary_decoder *decoder)
{
	struct profile_gap gap = { .binary = take_text(decoder), .why.kind = WARN_STORED_GAP };

	gap.why.detail = take_text(decoder);
	gap.why.other_detail = take_text(decoder);
	array_push(&decoder->summary->gaps, gap);
}

static void take_warning(struct summary_decoder *decoder)
{
	struct warning warning = { .name = take_text(decoder) };

	warning.detail = cursor_string(&decoder->bytes);
	warning.kind = cursor_varint(&decoder->bytes) ? WARN_STORED_DAMAGE : WARN_STORED;
	warning.repeats = cursor_varint(&decoder->bytes);
	warnings_add(&decoder->summary->warnings, &warning, NULL);
}

static void take_list(struct summary_decoder *decoder, size_t limit,
		      void (*take)(struct summary_decoder *decoder))
{
	uint64_t count = cursor_varint(&decoder->bytes);

	decoder->bytes.failed |= count > limit;
	for (; count && !decoder->bytes.failed; count--)
		take(decoder);
}

bool summary_decode(struct summary *summary, struct cursor contents)
{
	uint64_t flags = cursor_varint(&contents);

	summary->has_times = flags & HAS_TIMES;
	summary->lacks_sample_counts = flags & LACKS_SAMPLE_COUNTS;
	summary->detail = (struct named_detail){ flags & HAS_INLINED, flags & HAS_LINES };
	summary->has_time_blocks = flags & HAS_TIME_BLOCKS;
	summary->nameless_detail = MIN(flags >> NAMELESS_SHIFT & 3, NAMELESS_BY_ADDRESS);
	summary->recordings = cursor_varint(&contents);
	summary->times.from = cursor_varint(&contents);
	summary->times.to = cursor_varint(&contents);
	summary->sample_records = cursor_varint(&contents);
	summary->lost = cursor_varint(&contents);

	struct summary_decoder decoder = { summary, contents };
	take_list(&decoder, SUMMARY_EVENTS_MAX, take_event);
	take_list(&decoder, FACTS_MAX, take_fact);
	take_list(&decoder, contents.size, take_gap);
	take_list(&decoder, WARNINGS_MAX, take_warning);
	/* Format 1 ends here. */
	summary->path = "";
	if (cursor_left(&decoder.bytes)) {
		summary->run = cursor_varint(&decoder.bytes);
		summary->elapsed = cursor_varint(&decoder.bytes);
		summary->path = take_text(&decoder);
		array_for_each (event, &summary->events)
			take_fields(&decoder, event);
		array_for_each (gap, &summary->gaps)
			gap->is_stripped = cursor_varint(&decoder.bytes);
	}
	return !decoder.bytes.failed && summary->events.count &&
	       (summary->times.to < TIME_MADE_UP || time_range_is_empty(summary->times));
}
