#include "profile/sources/trace_file.h"

#include "base/protobuf.h"
#include "base/time_range.h"
#include "profile/sources/named.h"

enum { TRACE_VERSION = 1, READ_STEP = 256 << 10, RECORD_MAX = 256 << 20, EVENTS_MAX = 1024 };

/* Field numbers, from simpleperf's cmd_report_sample.proto. */
enum { RECORD_SAMPLE = 1, RECORD_LOST, RECORD_FILE, RECORD_THREAD, RECORD_META, RECORD_SWITCH };
enum { SAMPLE_TIME = 1, SAMPLE_TID, SAMPLE_FRAME, SAMPLE_COUNT, SAMPLE_EVENT };
enum { ENTRY_VADDR = 1, ENTRY_FILE, ENTRY_SYMBOL, ENTRY_EXECUTION };
enum { LOST_COUNT = 2 };
enum { FILE_ID = 1, FILE_PATH, FILE_SYMBOL, FILE_MANGLED_SYMBOL };
enum { THREAD_TID = 1, THREAD_PID, THREAD_NAME };
enum { META_EVENT = 1, META_APP, META_SDK = 4, META_OFF_CPU = 6 };
enum { SWITCH_IS_IN = 1, SWITCH_TIME, SWITCH_TID };

enum { FIELDS_KNOWN = 7 };

/* The last value of each field of a message, by number. */
struct fields {
	struct protobuf_field at[FIELDS_KNOWN];
};

struct trace_reader {
	struct trace *trace;
	struct input *input;
	struct buffer bytes;
	size_t position;
	ARRAY(uint32_t) stack;
};

static bool read_fields(struct cursor message, struct fields *fields)
{
	*fields = (struct fields){ 0 };
	for (struct protobuf_field field; protobuf_next(&message, &field);)
		if (field.number < FIELDS_KNOWN)
			fields->at[field.number] = field;
	return !message.failed;
}

static bool next_repeated(struct cursor *message, uint64_t number, struct protobuf_field *field)
{
	while (protobuf_next(message, field))
		if (field->number == number)
			return true;
	return false;
}

/* NULL for an absent or empty one. */
static const char *keep_text(struct trace *trace, const struct protobuf_field *field)
{
	struct cursor text = field->bytes;
	return text.size ? arena_text(&trace->strings, (const char *)text.data, text.size) : NULL;
}

static void keep_texts(struct trace *trace, struct cursor message, uint64_t number,
		       string_list *into)
{
	for (struct protobuf_field field; next_repeated(&message, number, &field);)
		array_push(into, keep_text(trace, &field));
}

static bool add_sample(struct trace_reader *reader, struct cursor message,
		       const struct fields *fields)
{
	struct trace *trace = reader->trace;
	struct fields entry;

	reader->stack.count = 0;
	for (struct protobuf_field frame; next_repeated(&message, SAMPLE_FRAME, &frame);) {
		if (!read_fields(frame.bytes, &entry) || reader->stack.count == NAMED_MAX_DEPTH)
			return false;

		struct trace_location location = {
			.binary_id = (uint32_t)entry.at[ENTRY_FILE].value,
			.symbol = (uint32_t)entry.at[ENTRY_SYMBOL].value,
			.execution = (uint32_t)entry.at[ENTRY_EXECUTION].value,
			.vaddr = trace->keeps_detail ? entry.at[ENTRY_VADDR].value : 0,
		};
		array_push(&reader->stack,
			   interner_add(&trace->locations, &location, sizeof(location)));
	}
	if (fields->at[SAMPLE_EVENT].value >= EVENTS_MAX ||
	    fields->at[SAMPLE_TIME].value >= TIME_MADE_UP)
		return false;
	array_reserve(&reader->stack, 1);
	array_push(&trace->entries,
		   (struct trace_entry){
			   .time = fields->at[SAMPLE_TIME].value,
			   .ordinal = trace->entries.count,
			   .weight = fields->at[SAMPLE_COUNT].value,
			   .tid = (int32_t)fields->at[SAMPLE_TID].value,
			   .event = (uint32_t)fields->at[SAMPLE_EVENT].value,
			   .stack = interner_add(&trace->stacks, reader->stack.items,
						 reader->stack.count * sizeof(uint32_t)) });
	return true;
}

static void add_binary(struct trace *trace, struct cursor message, const struct fields *fields)
{
	struct trace_binary binary = { .path = keep_text(trace, &fields->at[FILE_PATH]) };
	/* Older versions wrote only the demangled names. */
	bool has_mangled = fields->at[FILE_MANGLED_SYMBOL].number;

	keep_texts(trace, message, has_mangled ? FILE_MANGLED_SYMBOL : FILE_SYMBOL,
		   &binary.symbols);
	if (trace->keeps_detail)
		keep_texts(trace, message, FILE_SYMBOL, &binary.demangled_symbols);
	array_push(&trace->binaries, binary);
	*map_at(&trace->binary_by_id, (uint32_t)fields->at[FILE_ID].value) = trace->binaries.count;
}

static void add_thread(struct trace *trace, const struct fields *fields)
{
	array_push(&trace->threads,
		   (struct trace_thread){ .pid = (int32_t)fields->at[THREAD_PID].value,
					  .name = keep_text(trace, &fields->at[THREAD_NAME]) });
	*map_at(&trace->thread_by_tid, (uint32_t)fields->at[THREAD_TID].value) =
		trace->threads.count;
}

static void set_meta(struct trace *trace, struct cursor message, const struct fields *fields)
{
	trace->events.count = 0;
	keep_texts(trace, message, META_EVENT, &trace->events);
	trace->events.count = MIN(trace->events.count, (size_t)EVENTS_MAX);
	trace->app = keep_text(trace, &fields->at[META_APP]);
	trace->sdk = keep_text(trace, &fields->at[META_SDK]);
	trace->traces_off_cpu = fields->at[META_OFF_CPU].value;
}

static void add_switch(struct trace *trace, const struct fields *fields)
{
	array_push(&trace->entries,
		   (struct trace_entry){ .time = fields->at[SWITCH_TIME].value,
					 .ordinal = trace->entries.count,
					 .tid = (int32_t)fields->at[SWITCH_TID].value,
					 .event = fields->at[SWITCH_IS_IN].value ?
							  TRACE_SWITCH_IN :
							  TRACE_SWITCH_OUT });
}

static bool add_record(struct trace_reader *reader, struct cursor record)
{
	struct trace *trace = reader->trace;
	struct protobuf_field body;
	struct fields fields;

	if (!protobuf_next(&record, &body))
		return false;
	if (body.number > RECORD_SWITCH)
		return true;
	if (!read_fields(body.bytes, &fields))
		return false;

	switch (body.number) {
	case RECORD_SAMPLE:
		return add_sample(reader, body.bytes, &fields);
	case RECORD_LOST:
		trace->lost = fields.at[LOST_COUNT].value;
		return true;
	case RECORD_FILE:
		add_binary(trace, body.bytes, &fields);
		return true;
	case RECORD_THREAD:
		add_thread(trace, &fields);
		return true;
	case RECORD_META:
		set_meta(trace, body.bytes, &fields);
		return true;
	case RECORD_SWITCH:
		add_switch(trace, &fields);
		return true;
	default:
		return false;
	}
}

/* The cursor has failed if the input ends first. It holds until the next call. */
static bool take(struct trace_reader *reader, size_t size, struct cursor *taken, struct error *err)
{
	struct buffer *bytes = &reader->bytes;

	for (ssize_t got = 1; got && bytes->size - reader->position < size;) {
		if (reader->position) {
			bytes->size -= reader->position;
			memmove(bytes->data, bytes->data + reader->position, bytes->size);
			reader->position = 0;
		}
		got = input_read(reader->input, buffer_reserve(bytes, READ_STEP), READ_STEP, err);
		if (got < 0)
			return false;
		bytes->size += (size_t)got;
	}

	struct cursor all = cursor_little_endian(bytes->data, bytes->size);
	cursor_seek(&all, reader->position);
	*taken = cursor_take(&all, size);
	reader->position = all.pos;
	return true;
}

static bool look_past_end(struct trace_reader *reader, struct error *err)
{
	struct cursor next;

	reader->trace->whole_bytes += sizeof(uint32_t);
	if (!take(reader, 1, &next, err))
		return false;
	reader->trace->has_trailing_bytes = !next.failed;
	return true;
}

static bool read_records(struct trace_reader *reader, struct error *err)
{
	struct trace *trace = reader->trace;

	for (struct cursor bytes; take(reader, sizeof(uint32_t), &bytes, err);) {
		uint32_t size = cursor_u32(&bytes);

		trace->is_cut = bytes.failed || size > RECORD_MAX;
		if (trace->is_cut)
			return true;
		if (!size)
			return look_past_end(reader, err);
		if (!take(reader, size, &bytes, err))
			return false;
		trace->is_cut = bytes.failed;
		if (trace->is_cut)
			return true;
		trace->malformed += !add_record(reader, bytes);
		trace->whole_bytes += sizeof(size) + size;
	}
	return false;
}

static bool read_header(struct trace_reader *reader, struct error *err)
{
	struct cursor header;

	reader->trace->whole_bytes = strlen(TRACE_MAGIC) + sizeof(uint16_t);
	if (!take(reader, reader->trace->whole_bytes, &header, err))
		return false;
	cursor_skip(&header, strlen(TRACE_MAGIC));

	uint16_t version = cursor_u16(&header);
	if (header.failed)
		return error_set(err, ERROR_CORRUPT, "cut off inside its header, at byte %zu",
				 reader->bytes.size);
	return version == TRACE_VERSION ||
	       error_set(err, ERROR_UNSUPPORTED,
			 "a simpleperf trace of version %u; only version %d is known", version,
			 TRACE_VERSION);
}

bool trace_read(struct trace *trace, struct input *input, struct error *err)
{
	struct trace_reader reader = { .trace = trace, .input = input };
	bool ok =
		read_header(&reader, err) && read_records(&reader, err) && input_check(input, err);

	buffer_deinit(&reader.bytes);
	array_free(&reader.stack);
	return ok;
}

void trace_deinit(struct trace *trace)
{
	array_free(&trace->entries);
	interner_deinit(&trace->locations);
	interner_deinit(&trace->stacks);
	array_for_each (binary, &trace->binaries) {
		array_free(&binary->symbols);
		array_free(&binary->demangled_symbols);
	}
	array_free(&trace->binaries);
	map_deinit(&trace->binary_by_id);
	array_free(&trace->threads);
	map_deinit(&trace->thread_by_tid);
	array_free(&trace->events);
	arena_deinit(&trace->strings);
}

void trace_warn_of_damage(const struct trace *trace, struct warnings *warnings)
{
	if (trace->is_cut)
		warn(warnings, WARN_TRACE_CUT_OFF, .offset = trace->whole_bytes);
	if (trace->has_trailing_bytes)
		warn(warnings, WARN_TRAILING_BYTES, .offset = trace->whole_bytes);
	if (trace->malformed)
		warn(warnings, WARN_UNDECODED_RECORDS, .count = trace->malformed);
}

const struct trace_binary *trace_find_binary(const struct trace *trace, uint32_t id)
{
	uint64_t index_plus_one = map_get(&trace->binary_by_id, id);
	return index_plus_one ? &trace->binaries.items[index_plus_one - 1] : NULL;
}

const struct trace_thread *trace_find_thread(const struct trace *trace, int32_t tid)
{
	uint64_t index_plus_one = map_get(&trace->thread_by_tid, (uint32_t)tid);
	return index_plus_one ? &trace->threads.items[index_plus_one - 1] : NULL;
}
