/*
 * pprof's profile.proto. The entries of its tables may stand anywhere in the message, so each is
 * written when it is first needed. Locations have no addresses: there is nothing left to resolve.
 */
#include "base/str.h"
#include "base/text/utf8.h"
#include "profile/sources/pprof/pprof_fields.h"
#include "reports/export/gzip_pieces.h"
#include "reports/export/pprof_order.h"
#include "reports/export/proto_fields.h"
#include "reports/export/writers.h"
#include "reports/shared/rounding.h"
#include "reports/wording.h"

enum { PREFETCH_AHEAD = 8 };

/* What the loop over a stack needs of a frame. */
struct pprof_frame {
	uint32_t lone_location; /* without inlined calls; 0 until it is known */
	uint32_t binary : 31;
	uint32_t is_inlined : 1;
};

struct pprof_writer {
	const struct stack_report *source;
	const struct frame_table *frames;
	struct buffer message; /* the fields that are yet to be written */
	size_t rows_done;
	struct interner strings;
	struct interner mappings;
	struct interner functions;
	struct interner locations;
	struct pprof_frame *by_frame;
	struct buffer *labels; /* by origin, as fields of a sample; empty until they are needed */
	struct rounding rounding;
	frame_list frames_of_sample;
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

static void put_entry(struct pprof_writer *writer, unsigned table, struct buffer *entry)
{
	proto_put_bytes(&writer->message, table, entry);
}

static uint32_t string_of(struct pprof_writer *writer, const char *text)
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

static uint32_t mapping_of(struct pprof_writer *writer, const struct frame *frame)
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

static uint32_t function_of(struct pprof_writer *writer, const struct frame *frame)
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
static uint32_t location_of(struct pprof_writer *writer, const uint32_t *frames, size_t count)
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

static bool is_inlined_into(const struct pprof_writer *writer, uint32_t callee, uint32_t caller)
{
	return writer->by_frame[callee].is_inlined &&
	       writer->by_frame[callee].binary == writer->by_frame[caller].binary;
}

static void put_locations(struct pprof_writer *writer, const struct stack *stack)
{
	stack_unfold(stack, &writer->frames_of_sample);
	for (size_t at = 0, count; at < stack->depth; at += count) {
		const uint32_t *frames = writer->frames_of_sample.items + at;
		uint32_t *lone = &writer->by_frame[*frames].lone_location;

		count = 1;
		while (at + count < stack->depth &&
		       is_inlined_into(writer, frames[count - 1], frames[count]))
			count++;
		if (count == 1 && !*lone)
			*lone = location_of(writer, frames, 1);
		buffer_put_varint(&writer->field,
				  count == 1 ? *lone : location_of(writer, frames, count));
	}
	proto_put_bytes(&writer->sample, SAMPLE_LOCATIONS, &writer->field);
}

static void put_label(struct pprof_writer *writer, const char *key, unsigned kind, uint32_t value)
{
	proto_put_number(&writer->field, LABEL_KEY, string_of(writer, key));
	proto_put_number(&writer->field, kind, value);
	proto_put_bytes(&writer->sample, SAMPLE_LABEL, &writer->field);
}

static void put_labels(struct pprof_writer *writer, struct stack_origin origin)
{
	const struct frame_table *frames = writer->frames;

	put_label(writer, "thread", LABEL_TEXT,
		  string_of(writer, frame_table_name(frames, origin.thread)));
	put_label(writer, "process", LABEL_TEXT,
		  string_of(writer, frame_table_name(frames, origin.process)));
	if (origin.pid.id > 0)
		put_label(writer, "pid", LABEL_NUMBER, (uint32_t)origin.pid.id);
	if (origin.tid.id > 0)
		put_label(writer, "tid", LABEL_NUMBER, (uint32_t)origin.tid.id);
	if (task_numbers_get(&writer->source->pids, origin.pid))
		put_label(writer, "pid_reuse", LABEL_NUMBER,
			  task_numbers_get(&writer->source->pids, origin.pid));
	if (task_numbers_get(&writer->source->tids, origin.tid))
		put_label(writer, "tid_reuse", LABEL_NUMBER,
			  task_numbers_get(&writer->source->tids, origin.tid));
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

static void put_sample(struct pprof_writer *writer, const struct stack_row *row)
{
	put_locations(writer, row->stack);
	buffer_put_varint(&writer->field, MIN(row->cost.samples, (uint64_t)INT64_MAX));
	buffer_put_varint(&writer->field,
			  value_of(&writer->source->report, row->cost.weight, &writer->rounding));
	proto_put_bytes(&writer->sample, SAMPLE_VALUES, &writer->field);

	struct buffer *labels = &writer->labels[row->group];
	size_t start = writer->sample.size;
	if (labels->size) {
		buffer_append(&writer->sample, labels->data, labels->size);
	} else {
		put_labels(writer, *stack_report_origin(writer->source, row->group));
		buffer_append(labels, writer->sample.data + start, writer->sample.size - start);
	}
	put_entry(writer, PROFILE_SAMPLE, &writer->sample);
}

static bool is_of_a_program(const struct frame *frame)
{
	const char *path = frame->key.binary;

	return path && path[0] != '[' && !(frame->key.flags & (FRAME_KERNEL | FRAME_JIT)) &&
	       !str_starts_with(path, "//") && !str_ends_with(path, ".so") && !strstr(path, ".so.");
}

/* Viewers take the first mapping for the program. Of several programs, it is the heaviest. */
static void put_program_mapping(struct pprof_writer *writer, const stack_rows *rows)
{
	uint32_t count = frame_table_count(writer->frames);
	AUTO_FREE bool *is_program = mem_zeroed(count, sizeof(*is_program));
	AUTO_FREE uint64_t *weights = mem_zeroed(count, sizeof(*weights)); /* by binary */
	const struct frame *heaviest = NULL;

	for (uint32_t id = 0; id < count; id++)
		is_program[id] = is_of_a_program(frame_table_get(writer->frames, id));
	array_for_each (row, rows) {
		size_t at = 0;

		if (row + PREFETCH_AHEAD <= array_last(rows))
			prefetch(row[PREFETCH_AHEAD].stack);
		while (at < row->stack->depth && !is_program[stack_frame(row->stack, at)])
			at++;
		if (at == row->stack->depth)
			continue;

		const struct frame *frame =
			frame_table_get(writer->frames, stack_frame(row->stack, at));
		uint64_t *weight = &weights[frame->binary_id];
		*weight = saturating_add(*weight, row->cost.weight);
		if (!heaviest || *weight > weights[heaviest->binary_id])
			heaviest = frame;
	}
	if (heaviest)
		mapping_of(writer, heaviest);
}

static void put_value_type(struct pprof_writer *writer, unsigned field, const char *name,
			   const char *unit)
{
	proto_put_number(&writer->field, VALUE_TYPE_NAME, string_of(writer, name));
	proto_put_number(&writer->field, VALUE_TYPE_UNIT, string_of(writer, unit));
	put_entry(writer, field, &writer->field);
}

static void put_description(struct pprof_writer *writer)
{
	const struct query_result *result = &writer->source->report.query.result;
	const struct event_total *total = query_result_total(result);
	const char *name = str_equal(total->event.name, "samples") ? "weight" : total->event.name;
	const char *unit = str_equal(total->event.unit, "ns") ? "nanoseconds" : "count";
	struct buffer *profile = &writer->message;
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

static void make_piece(void *context, struct buffer *piece)
{
	struct pprof_writer *writer = context;
	const stack_rows *rows = &writer->source->rows;
	struct buffer empty = *piece;

	for (size_t *at = &writer->rows_done;
	     *at < rows->count && writer->message.size < GZIP_PIECE_SIZE; ++*at) {
		if (*at + PREFETCH_AHEAD < rows->count)
			stack_prefetch(rows->items[*at + PREFETCH_AHEAD].stack);
		put_sample(writer, &rows->items[*at]);
	}
	*piece = writer->message;
	writer->message = empty;
}

static struct pprof_frame *describe_frames(const struct frame_table *frames)
{
	struct pprof_frame *described = mem_zeroed(frame_table_count(frames), sizeof(*described));

	for (uint32_t id = 0; id < frame_table_count(frames); id++) {
		const struct frame *frame = frame_table_get(frames, id);

		described[id].binary = frame->binary_id;
		described[id].is_inlined = (frame->key.flags & FRAME_INLINED) != 0;
	}
	return described;
}

void pprof_write(struct stack_report *source, FILE *out)
{
	size_t origins = interner_count(&source->origins);
	AUTO_FREE struct pprof_frame *by_frame = describe_frames(source->report.query.frames);
	AUTO_FREE struct buffer *labels = mem_zeroed(origins, sizeof(*labels));
	struct pprof_writer writer = { .source = source,
				       .frames = source->report.query.frames,
				       .by_frame = by_frame,
				       .labels = labels };

	pprof_sort_rows(source);
	put_description(&writer);
	put_program_mapping(&writer, &source->rows);
	gzip_pieces_write(out, make_piece, &writer, source->workers);
	rounding_warn(&writer.rounding, &source->report.query.result.warnings);

	for (size_t i = 0; i < origins; i++)
		buffer_deinit(&labels[i]);
	interner_deinit(&writer.strings);
	interner_deinit(&writer.mappings);
	interner_deinit(&writer.functions);
	interner_deinit(&writer.locations);
	array_free(&writer.frames_of_sample);
	buffer_deinit(&writer.message);
	buffer_deinit(&writer.sample);
	buffer_deinit(&writer.field);
}
