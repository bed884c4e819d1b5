#include "profile/sources/pprof/pprof_source.h"

#include "base/str.h"
#include "ingest/event_identity.h"
#include "profile/sources/held_samples.h"
#include "profile/sources/named.h"
#include "profile/sources/pprof/pprof_file.h"

enum { TYPES_MAX = 64, LINES_PER_LOCATION_MAX = 1024, NO_COLUMN = -1 };

/* A column of the samples' values that is an event. */
struct value_column {
	size_t index;
	uint64_t factor; /* to the event's unit */
};

struct frame_run {
	size_t first;
	size_t count;
};

struct pprof_reader {
	struct pprof_file file;
	struct held_profile *held;
	const struct context *context;
	bool is_own_export;

	ARRAY(struct value_column) columns; /* by event */
	int count_column;		    /* of the samples behind each value, or NO_COLUMN */
	uint32_t wait_event;		    /* 0 until there is one */
	ARRAY(struct frame_key) function_keys;
	ARRAY(struct frame_key) mapping_keys;
	ARRAY(struct frame_run) runs; /* by location, in `frames` */
	ARRAY(uint32_t) frames;
	size_t nameless_locations;
	uint32_t program;	   /* the label of samples that name no thread */
	struct map label_plus_one; /* by string */
	struct interner tasks;
	ARRAY(uint64_t) numbers;
};

struct sample_type {
	const char *name;
	const char *unit;
};

static struct sample_type type_of(struct pprof_reader *reader, size_t column)
{
	struct pprof_file *file = &reader->file;
	struct pprof_numbers type = pprof_numbers_of(file, file->sample_types.items[column]);

	return (struct sample_type){ .name = pprof_string(file, type.of[VALUE_TYPE_NAME]),
				     .unit = pprof_string(file, type.of[VALUE_TYPE_UNIT]) };
}

static void add_event(struct pprof_reader *reader, size_t index)
{
	static const struct {
		const char *unit;
		uint64_t nanoseconds;
	} times[] = { { "nanoseconds", 1 },
		      { "microseconds", 1000 },
		      { "milliseconds", 1000000 },
		      { "seconds", 1000000000 } };
	struct profile *profile = &reader->held->profile;
	struct sample_type type = type_of(reader, index);
	struct value_column column = { .index = index, .factor = 1 };

	if (str_equal(type.unit, "count") || !*type.unit) {
		/* A count of clock events is one of samples, as `--weight samples` exports it. */
		bool counts_samples = str_equal(event_unit_of_name(type.name), "ns") ||
				      str_equal(type.name, "samples") ||
				      str_equal(type.name, "folded");

		type.unit = counts_samples ? "samples" : "events";
	}
	for (size_t i = 0; i < COUNT_OF(times); i++) {
		if (str_equal(type.unit, times[i].unit)) {
			type.unit = "ns";
			column.factor = times[i].nanoseconds;
		}
	}

	const char *name = arena_strdup(&profile->arena, *type.name ? type.name : "value");
	profile->lacks_sample_counts |= str_equal(name, "folded");
	array_push(&reader->columns, column);
	array_push(&profile->events,
		   (struct profile_event){ .name = name,
					   .family = name,
					   .unit = arena_strdup(&profile->arena, type.unit),
					   .measures_running = true });
}

/* The type that pprof shows first, which is the last unless one is named, is the first event. */
static bool choose_events(struct pprof_reader *reader, struct error *err)
{
	size_t count = reader->file.sample_types.count;
	const char *named = pprof_string(&reader->file, reader->file.default_type);
	size_t first = count - 1;

	if (count > TYPES_MAX)
		return error_set(err, ERROR_UNSUPPORTED, "it has more than %d types of sample",
				 TYPES_MAX);
	reader->count_column = NO_COLUMN;
	for (size_t i = 0; i < count; i++) {
		if (*named && str_equal(type_of(reader, i).name, named))
			first = i;
		if (count <= 2 && str_equal(type_of(reader, i).name, "samples"))
			reader->count_column = (int)i;
	}
	if (count == 2 && (int)first == reader->count_column)
		first = 1 - first;
	add_event(reader, first);
	for (size_t i = 0; i < count; i++)
		if (i != first && (int)i != reader->count_column)
			add_event(reader, i);
	reader->held->profile.lacks_sample_counts |= reader->count_column == NO_COLUMN;
	return true;
}

static const char *string_or_null(struct pprof_file *file, uint64_t index)
{
	const char *text = pprof_string(file, index);

	return *text ? text : NULL;
}

static void read_mappings(struct pprof_reader *reader)
{
	struct pprof_file *file = &reader->file;

	array_for_each (entry, &file->mappings.entries) {
		struct pprof_numbers mapping = pprof_numbers_of(file, *entry);
		const char *path = string_or_null(file, mapping.of[MAPPING_FILE]);

		array_push(&reader->mapping_keys,
			   (struct frame_key){
				   .binary = path,
				   .build_id = string_or_null(file, mapping.of[MAPPING_BUILD_ID]),
				   .flags = path ? held_flags_of_binary(path) : 0 });
	}

	const char *program =
		reader->mapping_keys.count ? reader->mapping_keys.items->binary : NULL;
	reader->program = frame_table_label(reader->context->frames,
					    program ? path_basename(program) : "[unknown]");
}

/* The system name is the symbol, from which every style of name can be made. */
static void read_functions(struct pprof_reader *reader)
{
	struct pprof_file *file = &reader->file;

	array_for_each (entry, &file->functions.entries) {
		struct pprof_numbers function = pprof_numbers_of(file, *entry);
		const char *name = string_or_null(file, function.of[FUNCTION_NAME]);
		struct frame_key key = {
			.raw = string_or_null(file, function.of[FUNCTION_SYSTEM_NAME]),
			.file = string_or_null(file, function.of[FUNCTION_FILE]),
		};

		/* "[libfoo.so]" stands for code without a name. */
		if (!key.raw && name && (name[0] != '[' || !str_ends_with(name, "]")))
			key.raw = name;
		if (name &&
		    (str_equal(name, FRAME_TRUNCATED_NAME) || str_equal(name, NO_STACK_NAME)))
			key = (struct frame_key){ .raw = name, .flags = FRAME_MARK };
		array_push(&reader->function_keys, key);
	}
}

static struct frame_key key_of_line(struct pprof_reader *reader, struct cursor message,
				    struct frame_key key)
{
	struct pprof_numbers line = pprof_numbers_of(&reader->file, message);
	size_t function =
		pprof_find(&reader->file, &reader->file.functions, line.of[LINE_FUNCTION]);

	if (function == SIZE_MAX)
		return key;
	key.raw = reader->function_keys.items[function].raw;
	key.file = reader->function_keys.items[function].file;
	key.flags |= reader->function_keys.items[function].flags;
	key.line = key.file ? (uint32_t)MIN(line.of[LINE_NUMBER], UINT32_MAX) : 0;
	return key;
}

static void add_frame(struct pprof_reader *reader, struct frame_key key)
{
	uint32_t frame = held_add_frame(reader->held, reader->context, key);

	if (frame != FRAME_NONE)
		array_push(&reader->frames, frame);
}

/* Of a location's lines, all but the last are inlined calls. */
static void read_location(struct pprof_reader *reader, struct cursor message)
{
	struct pprof_file *file = &reader->file;
	uint64_t mapping_id = pprof_numbers_of(file, message).of[LOCATION_MAPPING];
	size_t mapping = mapping_id ? pprof_find(file, &file->mappings, mapping_id) : SIZE_MAX;
	struct frame_key place =
		mapping == SIZE_MAX ? (struct frame_key){ 0 } : reader->mapping_keys.items[mapping];
	struct frame_key last = place;
	size_t first = reader->frames.count, lines = 0;

	for (struct protobuf_field field; protobuf_next(&message, &field);) {
		if (field.number != LOCATION_LINE)
			continue;
		last.flags |= FRAME_INLINED;
		if (lines++)
			add_frame(reader, last);
		last = key_of_line(reader, field.bytes, place);
	}
	add_frame(reader, last);
	reader->nameless_locations += !lines;
	file->is_malformed |= lines > LINES_PER_LOCATION_MAX;
	array_push(&reader->runs,
		   (struct frame_run){ .first = first, .count = reader->frames.count - first });
}

/* A repeated number may come packed, or as a field for each. */
static void collect_numbers(struct pprof_reader *reader, struct cursor message, unsigned number)
{
	reader->numbers.count = 0;
	for (struct protobuf_field field; protobuf_next(&message, &field);) {
		if (field.number != number)
			continue;
		if (!field.is_bytes)
			array_push(&reader->numbers, field.value);
		while (cursor_left(&field.bytes) && reader->numbers.count <= NAMED_MAX_DEPTH)
			array_push(&reader->numbers, cursor_varint(&field.bytes));
		reader->file.is_malformed |= field.bytes.failed;
	}
	reader->file.is_malformed |= message.failed;
}

static uint32_t label_of(struct pprof_reader *reader, uint64_t string)
{
	uint64_t *known = map_at(&reader->label_plus_one, string);

	if (!*known)
		*known = 1 + (uint64_t)frame_table_label(reader->context->frames,
							 pprof_string(&reader->file, string));
	return (uint32_t)(*known - 1);
}

/* simpleperf writes ids as text. */
static int32_t id_of(struct pprof_reader *reader, struct pprof_numbers label)
{
	uint64_t id =
		label.of[LABEL_TEXT] ?
			strtoull(pprof_string(&reader->file, label.of[LABEL_TEXT]), NULL, 10) :
			label.of[LABEL_NUMBER];

	return id <= INT32_MAX ? (int32_t)id : -1;
}

/* The keys are ours and simpleperf's, and those of Google's perf_to_profile. */
static uint32_t read_labels(struct pprof_reader *reader, struct cursor message, bool *is_wait)
{
	struct pprof_file *file = &reader->file;
	struct held_task task = {
		.pid = -1, .tid = -1, .thread = FRAME_NONE, .process = reader->program
	};

	for (struct protobuf_field field; protobuf_next(&message, &field);) {
		if (field.number != SAMPLE_LABEL)
			continue;

		struct pprof_numbers label = pprof_numbers_of(file, field.bytes);
		const char *key = pprof_string(file, label.of[LABEL_KEY]);
		uint64_t text = label.of[LABEL_TEXT];

		if (text && (str_equal(key, "thread") || str_equal(key, "thread_comm")))
			task.thread = label_of(reader, text);
		else if (text && (str_equal(key, "process") || str_equal(key, "comm")))
			task.process = label_of(reader, text);
		else if (str_equal(key, "pid"))
			task.pid = id_of(reader, label);
		else if (str_equal(key, "tid"))
			task.tid = id_of(reader, label);
		else if (str_equal(key, "pid_reuse"))
			task.process_generation = (uint32_t)label.of[LABEL_NUMBER];
		else if (str_equal(key, "tid_reuse"))
			task.thread_generation = (uint32_t)label.of[LABEL_NUMBER];
		else if (str_equal(key, "state"))
			*is_wait = str_equal(pprof_string(file, text), "off-cpu");
	}
	task.thread = task.thread == FRAME_NONE ? task.process : task.thread;

	uint32_t id = interner_add(&reader->tasks, &task, sizeof(task));
	if (id == reader->held->tasks.count)
		array_push(&reader->held->tasks, task);
	return id;
}

static bool read_stack(struct pprof_reader *reader, struct cursor message, uint32_t *stack,
		       struct error *err)
{
	struct held_profile *held = reader->held;

	collect_numbers(reader, message, SAMPLE_LOCATIONS);
	array_for_each (id, &reader->numbers) {
		size_t location = pprof_find(&reader->file, &reader->file.locations, *id);
		if (location == SIZE_MAX || held->next_stack.count > NAMED_MAX_DEPTH)
			break;

		struct frame_run run = reader->runs.items[location];
		for (size_t i = 0; i < run.count; i++)
			held_push_frame(held, reader->frames.items[run.first + i]);
	}
	return held_end_stack(held, stack, err);
}

static uint32_t wait_event_of(struct pprof_reader *reader)
{
	struct profile *profile = &reader->held->profile;

	if (!reader->wait_event) {
		reader->wait_event = (uint32_t)profile->events.count;
		array_push(&profile->events,
			   (struct profile_event){ .name = "off-cpu",
						   .family = "off-cpu",
						   .unit = profile->events.items->unit,
						   .is_wait = true });
	}
	return reader->wait_event;
}

static bool read_sample(struct pprof_reader *reader, struct cursor message, struct error *err)
{
	bool is_wait = false;
	struct parsed_sample sample = { .task = read_labels(reader, message, &is_wait), .cpu = -1 };

	if (!read_stack(reader, message, &sample.stack, err))
		return false;
	collect_numbers(reader, message, SAMPLE_VALUES);
	reader->file.is_malformed |= reader->numbers.count != reader->file.sample_types.count;
	if (reader->file.is_malformed)
		return true;
	array_for_each (value, &reader->numbers)
		if (*value > INT64_MAX)
			return error_set(err, ERROR_UNSUPPORTED,
					 "it has negative values, as a difference of two profiles "
					 "does; give `diff` both of those instead");

	const uint64_t *values = reader->numbers.items;
	uint64_t count = reader->count_column == NO_COLUMN ? 0 : values[reader->count_column];
	for (uint32_t event = 0; event < reader->columns.count; event++) {
		struct value_column column = reader->columns.items[event];

		if (!values[column.index] && !count)
			continue;
		sample.event = is_wait && !event ? wait_event_of(reader) : event;
		sample.cost.samples = MAX(count, 1u);
		if (__builtin_mul_overflow(values[column.index], column.factor,
					   &sample.cost.weight))
			sample.cost.weight = UINT64_MAX;
		if (!held_add_sample(reader->held, sample, err))
			return false;
	}
	return true;
}

static bool read_profile(struct pprof_reader *reader, struct error *err)
{
	struct pprof_file *file = &reader->file;
	struct held_profile *held = reader->held;
	struct cursor message = cursor_little_endian(file->bytes.data, file->bytes.size);

	if (!choose_events(reader, err))
		return false;
	read_mappings(reader);
	read_functions(reader);
	array_for_each (location, &file->locations.entries)
		if (!file->is_malformed)
			read_location(reader, *location);
	for (struct protobuf_field field; !file->is_malformed && protobuf_next(&message, &field);)
		if (field.number == PROFILE_SAMPLE && !read_sample(reader, field.bytes, err))
			return false;
	if (file->is_malformed)
		return error_set(err, ERROR_CORRUPT,
				 "the pprof file is damaged: its tables do not fit together");
	if (reader->nameless_locations)
		warn(&held->warnings, WARN_PPROF_ADDRESSES, .count = reader->nameless_locations,
		     .total = reader->runs.count);
	held->profile.elapsed = file->duration <= INT64_MAX ? file->duration : 0;
	held_finish(held, reader->is_own_export && !held->profile.lacks_sample_counts);
	return true;
}

static void reader_deinit(struct pprof_reader *reader)
{
	pprof_file_deinit(&reader->file);
	array_free(&reader->columns);
	array_free(&reader->function_keys);
	array_free(&reader->mapping_keys);
	array_free(&reader->runs);
	array_free(&reader->frames);
	map_deinit(&reader->label_plus_one);
	interner_deinit(&reader->tasks);
	array_free(&reader->numbers);
}

static struct profile *open_pprof(struct input *input, const char *file,
				  const struct context *context, struct error *err)
{
	size_t size;
	const uint8_t *head = input_head(input, &size);
	struct held_profile *held = mem_zeroed(1, sizeof(*held));
	struct pprof_reader reader = { .held = held,
				       .context = context,
				       .is_own_export = pprof_is_own_export(head, size) };

	(void)file;
	held->origin = WARN_FROM_PPROF;
	held->profile = (struct profile){ .ops = &held_ops,
					  .format = "pprof",
					  .frames = context->frames,
					  .times = TIME_RANGE_EMPTY };

	bool ok = pprof_file_read(&reader.file, input, err) && read_profile(&reader, err);
	input_close(input);
	reader_deinit(&reader);
	if (!ok)
		profile_close(&held->profile);
	return ok ? &held->profile : NULL;
}

const struct source_kind pprof_source_kind = { .recognizes = pprof_recognizes, .open = open_pprof };
