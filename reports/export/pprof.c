/*
 * pprof's profile.proto. The entries of its tables may stand anywhere in the message, so each is
 * written when it is first needed. Locations have no addresses: there is nothing left to resolve.
 */
#include "base/str.h"
#include "base/text/utf8.h"
#include "reports/export/proto_stream.h"
#include "reports/export/writers.h"
#include "reports/shared/rounding.h"
#include "reports/wording.h"

enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_DURATION = 10,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_COMMENT,
	PROFILE_DEFAULT_SAMPLE_TYPE,
};
enum { VALUE_TYPE_NAME = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum {
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_INLINES = 10
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE };

struct writer {
	const struct stack_report *source;
	const struct frame_table *frames;
	struct proto_stream stream;
	struct interner strings;
	struct interner mappings;
	struct interner functions;
	struct interner locations;
	uint32_t *lone_locations; /* by frame: its location without inlined calls, once known */
	struct rounding rounding;
	struct buffer sample;
	struct buffer field; /* of the sample */
};

/* Gives the key's id, counting from 1, and says whether its entry has yet to be written. */
static bool is_new(struct interner *table, const void *key, size_t size, uint32_t *id)
{
	size_t count = interner_count(table);

	*id = interner_add(table, key, size) + 1;
	return *id > count;
}

static void put_entry(struct writer *writer, unsigned table, struct buffer *entry)
{
	proto_put_bytes(&writer->stream.message, table, entry);
	proto_stream_advance(&writer->stream);
}

static uint32_t string_of(struct writer *writer, const char *text)
{
	uint32_t id;

	text = text ? text : "";
	if (is_new(&writer->strings, text, strlen(text), &id)) {
		AUTO_BUFFER struct buffer entry = { 0 };

		utf8_append_printable(&entry, text);
		put_entry(writer, PROFILE_STRING, &entry);
	}
	return id - 1;
}

static uint32_t mapping_of(struct writer *writer, const struct frame *frame)
{
	AUTO_BUFFER struct buffer entry = { 0 };
	uint32_t id;

	proto_put_number(&entry, MAPPING_FILE, string_of(writer, frame->key.binary));
	proto_put_number(&entry, MAPPING_BUILD_ID, string_of(writer, frame->key.build_id));
	/* With files and lines between them. Without these, pprof looks for the binary. */
	for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINES; flag++)
		proto_put_number(&entry, flag, true);
	if (is_new(&writer->mappings, entry.data, entry.size, &id)) {
		proto_put_number(&entry, MAPPING_ID, id);
		put_entry(writer, PROFILE_MAPPING, &entry);
	}
	return id;
}

static uint32_t function_of(struct writer *writer, const struct frame *frame)
{
	AUTO_BUFFER struct buffer entry = { 0 };
	uint32_t id;

	proto_put_number(&entry, FUNCTION_NAME, string_of(writer, frame->shown));
	proto_put_number(&entry, FUNCTION_SYSTEM_NAME, string_of(writer, frame->key.raw));
	proto_put_number(&entry, FUNCTION_FILE, string_of(writer, frame->key.file));
	if (is_new(&writer->functions, buffer_text(&entry), entry.size, &id)) {
		proto_put_number(&entry, FUNCTION_ID, id);
		put_entry(writer, PROFILE_FUNCTION, &entry);
	}
	return id;
}

/* `frames` are inlined calls, innermost first, and then the function that holds them. */
static uint32_t location_of(struct writer *writer, const uint32_t *frames, size_t count)
{
	uint32_t id;

	if (!is_new(&writer->locations, frames, count * sizeof(*frames), &id))
		return id;

	const struct frame *outermost = frame_table_get(writer->frames, frames[count - 1]);
	AUTO_BUFFER struct buffer entry = { 0 };
	AUTO_BUFFER struct buffer line = { 0 };
	proto_put_number(&entry, LOCATION_ID, id);
	if (outermost->key.binary)
		proto_put_number(&entry, LOCATION_MAPPING, mapping_of(writer, outermost));
	for (size_t i = 0; i < count; i++) {
		const struct frame *frame = frame_table_get(writer->frames, frames[i]);

		proto_put_number(&line, LINE_FUNCTION, function_of(writer, frame));
		proto_put_number(&line, LINE_NUMBER, frame->key.line);
		proto_put_bytes(&entry, LOCATION_LINE, &line);
	}
	put_entry(writer, PROFILE_LOCATION, &entry);
	return id;
}

static bool is_inlined_into(const struct writer *writer, uint32_t callee, uint32_t caller)
{
	const struct frame *frame = frame_table_get(writer->frames, callee);

	return frame->key.flags & FRAME_INLINED &&
	       frame->binary_id == frame_table_get(writer->frames, caller)->binary_id;
}

static void put_locations(struct writer *writer, struct logged_stack stack)
{
	for (size_t at = 0, count; at < stack.depth; at += count) {
		const uint32_t *frames = stack.frames + at;
		uint32_t *lone = &writer->lone_locations[*frames];

		count = 1;
		while (at + count < stack.depth &&
		       is_inlined_into(writer, frames[count - 1], frames[count]))
			count++;
		if (count == 1 && !*lone)
			*lone = location_of(writer, frames, 1);
		buffer_put_varint(&writer->field,
				  count == 1 ? *lone : location_of(writer, frames, count));
	}
	proto_put_bytes(&writer->sample, SAMPLE_LOCATIONS, &writer->field);
}

static void put_label(struct writer *writer, const char *key, unsigned kind, uint32_t value)
{
	proto_put_number(&writer->field, LABEL_KEY, string_of(writer, key));
	proto_put_number(&writer->field, kind, value);
	proto_put_bytes(&writer->sample, SAMPLE_LABEL, &writer->field);
}

static void put_labels(struct writer *writer, struct stack_origin origin)
{
	const struct frame_table *frames = writer->frames;

	put_label(writer, "thread", LABEL_TEXT,
		  string_of(writer, frame_table_name(frames, origin.thread)));
	put_label(writer, "process", LABEL_TEXT,
		  string_of(writer, frame_table_name(frames, origin.process)));
	if (origin.pid > 0)
		put_label(writer, "pid", LABEL_NUMBER, (uint32_t)origin.pid);
	if (origin.tid > 0)
		put_label(writer, "tid", LABEL_NUMBER, (uint32_t)origin.tid);
	if (report_total(&writer->source->report)->event.has_waits)
		put_label(writer, "state", LABEL_TEXT,
			  string_of(writer, origin.is_wait ? "off-cpu" : "on-cpu"));
}

/* pprof's numbers are signed. */
static uint64_t value_of(const struct report *report, uint64_t weight, struct rounding *rounding)
{
	if (report->per > 0)
		weight = rounding_apply(rounding, report_shown_cost(report, weight));
	return MIN(weight, (uint64_t)INT64_MAX);
}

static void put_sample(struct writer *writer, struct logged_stack stack)
{
	put_locations(writer, stack);
	buffer_put_varint(&writer->field, MIN(stack.cost.samples, (uint64_t)INT64_MAX));
	buffer_put_varint(&writer->field,
			  value_of(&writer->source->report, stack.cost.weight, &writer->rounding));
	proto_put_bytes(&writer->sample, SAMPLE_VALUES, &writer->field);
	put_labels(writer, stack.origin);
	put_entry(writer, PROFILE_SAMPLE, &writer->sample);
}

static int compare_origins(const struct stack_origin *a, const struct stack_origin *b,
			   const uint32_t *ranks)
{
	const int64_t fields[][2] = { { a->pid, b->pid },
				      { a->tid, b->tid },
				      { a->is_wait, b->is_wait },
				      { ranks[a->thread], ranks[b->thread] },
				      { ranks[a->process], ranks[b->process] } };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (fields[i][0] != fields[i][1])
			return COMPARE(fields[i][0], fields[i][1]);
	return 0;
}

/* Heaviest first, since pprof takes the first executable for the main one. */
static int compare_stacks(const void *left, const void *right, void *frame_ranks)
{
	const struct logged_stack *a = left, *b = right;
	const uint32_t *ranks = frame_ranks;

	if (a->cost.weight != b->cost.weight)
		return COMPARE(b->cost.weight, a->cost.weight);
	if (a->depth != b->depth)
		return COMPARE(a->depth, b->depth);
	for (size_t i = 0; i < a->depth; i++)
		if (a->frames[i] != b->frames[i])
			return COMPARE(ranks[a->frames[i]], ranks[b->frames[i]]);
	return compare_origins(&a->origin, &b->origin, ranks);
}

static void put_samples(struct writer *writer)
{
	const struct stack_log *log = &writer->source->log;
	size_t count = paths_count(&log->stacks);
	AUTO_FREE struct logged_stack *stacks = mem_zeroed(count, sizeof(*stacks));
	AUTO_FREE uint32_t *ranks = stack_report_rank_frames(writer->source);

	for (size_t i = 0; i < count; i++)
		stacks[i] = stack_log_get(log, i);
	qsort_r(stacks, count, sizeof(*stacks), compare_stacks, ranks);
	for (size_t i = 0; i < count; i++)
		put_sample(writer, stacks[i]);
}

static void put_value_type(struct writer *writer, unsigned field, const char *name,
			   const char *unit)
{
	proto_put_number(&writer->field, VALUE_TYPE_NAME, string_of(writer, name));
	proto_put_number(&writer->field, VALUE_TYPE_UNIT, string_of(writer, unit));
	put_entry(writer, field, &writer->field);
}

static void put_description(struct writer *writer)
{
	const struct query_result *result = &writer->source->report.query.result;
	const struct event_total *total = query_result_total(result);
	const char *name = str_equal(total->event.name, "samples") ? "weight" : total->event.name;
	const char *unit = str_equal(total->event.unit, "ns") ? "nanoseconds" : "count";
	struct buffer *profile = &writer->stream.message;
	uint64_t duration = 0;

	string_of(writer, ""); /* must come first */
	put_value_type(writer, PROFILE_SAMPLE_TYPE, "samples", "count");
	put_value_type(writer, PROFILE_SAMPLE_TYPE, name, unit);
	put_value_type(writer, PROFILE_PERIOD_TYPE, name, unit);
	proto_put_number(profile, PROFILE_DEFAULT_SAMPLE_TYPE, string_of(writer, name));
	proto_put_number(profile, PROFILE_PERIOD, total->cost.weight / MAX(total->cost.samples, 1));
	array_for_each (source, &result->windows)
		duration = saturating_add(duration, time_range_length(source->window));
	proto_put_number(profile, PROFILE_DURATION,
			 value_of(&writer->source->report, duration, &(struct rounding){ 0 }));
	array_for_each (warning, &result->warnings.list) {
		AUTO_FREE char *message = warning_message(warning);
		proto_put_number(profile, PROFILE_COMMENT, string_of(writer, message));
	}
}

void pprof_write(struct stack_report *source, FILE *out)
{
	const struct frame_table *frames = source->report.query.frames;
	AUTO_FREE uint32_t *lone_locations =
		mem_zeroed(frame_table_count(frames), sizeof(uint32_t));
	struct writer writer = { source, frames, .lone_locations = lone_locations };

	proto_stream_begin(&writer.stream, out);
	put_description(&writer);
	put_samples(&writer);
	proto_stream_end(&writer.stream);
	rounding_warn(&writer.rounding, &source->report.query.result.warnings);

	interner_deinit(&writer.strings);
	interner_deinit(&writer.mappings);
	interner_deinit(&writer.functions);
	interner_deinit(&writer.locations);
	buffer_deinit(&writer.sample);
	buffer_deinit(&writer.field);
}
