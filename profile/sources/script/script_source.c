#include "profile/sources/script/script_source.h"

#include "base/map.h"
#include "base/str.h"
#include "profile/sources/held_samples.h"
#include "profile/sources/named.h"
#include "profile/sources/script/script_line.h"

#define KERNEL_START 0xffff000000000000

enum { EVENTS_MAX = 1 << 16 };

/* What a frame's line says after its address. Each distinct text is parsed once. */
struct frame_text {
	struct frame_key key;
	bool names_binary;
	bool is_inlined;
	uint32_t frame_plus_one[2]; /* in user code and in the kernel, without a source line */
};

/* A frame of the sample that is being read. */
struct script_call {
	uint64_t address;
	uint32_t text;
	bool is_inlined;
	const char *file;
	uint32_t line;
};

struct script_reader {
	struct held_profile *held;
	const struct context *context;
	struct line_stream *lines;

	struct interner texts;
	ARRAY(struct frame_text) frame_texts; /* by the id of the text */
	struct interner strings;
	struct interner event_names;
	struct interner task_keys;
	struct buffer task_key;

	unsigned shared_fields; /* that the first sample has, and so must the others */
	bool has_sample;	/* `sample` and `calls` are being filled */
	bool has_call_lines;
	bool skips_calls;    /* of a line that could not be read */
	bool names_binaries; /* some frame has done so */

	struct parsed_sample sample;
	ARRAY(struct script_call) calls;
	size_t titles;
	size_t malformed;
	size_t first_malformed;
};

static const char *keep(struct script_reader *reader, struct script_text text)
{
	if (!text.length)
		return NULL;
	return interner_string(&reader->strings,
			       interner_add(&reader->strings, text.start, text.length));
}

static void add_call(struct script_reader *reader, uint64_t address, const char *text)
{
	uint32_t id = interner_add_string(&reader->texts, text);

	if (id == reader->frame_texts.count) {
		struct script_frame frame = script_parse_frame(text);
		struct frame_key key = { .raw = keep(reader, frame.symbol),
					 .binary = keep(reader, frame.binary) };

		key.flags = key.binary ? held_flags_of_binary(key.binary) : 0;
		array_push(&reader->frame_texts,
			   (struct frame_text){ .key = key,
						.names_binary = frame.names_binary,
						.is_inlined = frame.is_inlined });
		reader->names_binaries |= frame.names_binary;
	}
	array_push(&reader->calls,
		   (struct script_call){ .address = address,
					 .text = id,
					 .is_inlined = reader->frame_texts.items[id].is_inlined });
}

/* `host` is the call of the function that this one was inlined into, or else the call itself. */
static uint32_t frame_of(struct script_reader *reader, const struct script_call *call,
			 const struct script_call *host)
{
	struct frame_text *text = &reader->frame_texts.items[call->text];

	bool is_kernel = call->address >= KERNEL_START && (text->key.raw || text->key.binary);
	bool is_plain = call == host && !call->file;

	if (is_plain && text->frame_plus_one[is_kernel])
		return text->frame_plus_one[is_kernel] - 1;

	struct frame_key key = reader->frame_texts.items[host->text].key;
	key.raw = text->key.raw;
	key.file = call->file;
	key.line = call->line;
	key.flags |= (is_kernel ? FRAME_KERNEL : 0) | (call != host ? FRAME_INLINED : 0);

	uint32_t frame = held_add_frame(reader->held, reader->context, key);
	if (is_plain)
		text->frame_plus_one[is_kernel] = frame + 1;
	return frame;
}

/* A walk that has lost its way leaves zeros behind the last caller, and an unwinder all ones. */
static void drop_filler(struct script_reader *reader)
{
	while (reader->calls.count > 1 && reader->calls.items[0].address) {
		const struct script_call *call = array_last(&reader->calls);
		const struct frame_key *key = &reader->frame_texts.items[call->text].key;

		if ((call->address && call->address != UINT64_MAX) || key->raw || key->binary)
			return;
		reader->calls.count--;
	}
}

/* perf also says "inlined" of a function whose symbol has another name; it has no host then. */
static void push_frames(struct script_reader *reader)
{
	drop_filler(reader);

	const struct script_call *calls = reader->calls.items;
	for (size_t i = 0, host = 0; i < reader->calls.count; i++) {
		host = MAX(host, i);
		while (calls[host].is_inlined && host + 1 < reader->calls.count &&
		       calls[host + 1].address == calls[host].address)
			host++;
		held_push_frame(reader->held, frame_of(reader, &calls[i], &calls[host]));
	}
}

static bool end_sample(struct script_reader *reader, struct error *err)
{
	bool has_sample = reader->has_sample;

	if (has_sample)
		push_frames(reader);
	reader->calls.count = 0;
	reader->has_sample = reader->has_call_lines = reader->skips_calls = false;
	return !has_sample || (held_end_stack(reader->held, &reader->sample.stack, err) &&
			       held_add_sample(reader->held, reader->sample, err));
}

static uint32_t task_of(struct script_reader *reader, const struct script_header *header)
{
	struct buffer *key = &reader->task_key;
	struct held_task task = { .pid = header->pid, .tid = header->tid };

	key->size = 0;
	buffer_append(key, &task, sizeof(task));
	buffer_append(key, header->comm.length ? header->comm.start : "", header->comm.length);

	uint32_t id = interner_add(&reader->task_keys, key->data, key->size);
	if (id == reader->held->tasks.count) {
		AUTO_FREE char *numbered = mem_printf(":%d", header->tid);
		const char *name = header->comm.length ? keep(reader, header->comm) :
				   header->tid >= 0    ? numbered :
							 "[unknown]";

		task.thread = task.process = frame_table_label(reader->context->frames, name);
		array_push(&reader->held->tasks, task);
	}
	return id;
}

/* Without periods each sample weighs 1, whatever its event measures. */
static uint32_t event_of(struct script_reader *reader, const struct script_header *header)
{
	struct profile *profile = &reader->held->profile;
	struct script_text text =
		header->event.length ?
			header->event :
			(struct script_text){ .start = "samples", .length = strlen("samples") };
	uint32_t id = interner_add(&reader->event_names, text.start, text.length);

	if (id == profile->events.count) {
		const char *name = arena_text(&profile->arena, text.start, text.length);
		bool is_tracepoint = script_event_is_tracepoint(text);

		array_push(&profile->events,
			   (struct profile_event){
				   .name = name,
				   .family = name,
				   .unit = header->fields & SCRIPT_PERIOD || is_tracepoint ?
						   "events" :
						   "samples",
				   .is_second_choice = is_tracepoint,
				   .measures_running = !str_equal(name, "sched:sched_switch") &&
						       !str_starts_with(name, "sched:sched_wak") });
	}
	return id;
}

static bool begin_sample(struct script_reader *reader, const struct script_header *header,
			 struct error *err)
{
	struct held_profile *held = reader->held;
	uint64_t address;

	if (!held->samples.count) {
		reader->shared_fields = header->fields & (SCRIPT_TID | SCRIPT_TIME | SCRIPT_EVENT);
		held->profile.has_times = header->fields & SCRIPT_TIME;
	}
	reader->has_sample = true;
	reader->sample = (struct parsed_sample){
		.time = held->profile.has_times ? header->time : 0,
		.cost = { .samples = 1,
			  .weight = header->fields & SCRIPT_PERIOD ? header->period : 1 },
		.task = task_of(reader, header),
		.cpu = header->cpu,
		.event = event_of(reader, header),
	};
	if (header->frame) {
		const char *text = script_skip_address(header->frame, &address);

		add_call(reader, address, text ? text : "");
	}
	return held->profile.events.count <= EVENTS_MAX ||
	       error_set(err, ERROR_UNSUPPORTED, "it has more than %d events", EVENTS_MAX);
}

static void read_comment(struct script_reader *reader, const char *line)
{
	static const char *const facts[][3] = {
		{ "# hostname : ", "host", "Host" },
		{ "# os release : ", "kernel", "Kernel" },
		{ "# perf version : ", "recorder_version", "Recorder" },
		{ "# arch : ", "arch", "Architecture" },
		{ "# nrcpus avail : ", "cpus", "CPUs" },
		{ "# cpudesc : ", "cpu_model", "CPU" },
		{ "# cmdline : ", "command_line", "Command" },
	};
	struct profile *profile = &reader->held->profile;

	for (size_t i = 0; i < COUNT_OF(facts); i++)
		if (str_starts_with(line, facts[i][0]) && !profile_find_fact(profile, facts[i][1]))
			profile_add_fact(profile, facts[i][1], facts[i][2],
					 line + strlen(facts[i][0]));
}

static void read_record(struct script_reader *reader, const char *record)
{
	static const char lost[] = "LOST lost ";
	struct profile *profile = &reader->held->profile;

	if (str_starts_with(record, lost))
		profile->lost =
			saturating_add(profile->lost, strtoull(record + strlen(lost), NULL, 10));
}

static void skip_line(struct script_reader *reader)
{
	if (!reader->held->samples.count) {
		reader->titles++;
		return;
	}
	if (!reader->malformed++)
		reader->first_malformed = reader->lines->line_number;
	reader->skips_calls = true;
}

/* A thread's name may start with #, or be all that -F shows above a call graph. */
static bool read_header(struct script_reader *reader, const char *line, struct error *err)
{
	struct script_header header = script_parse_header(line);
	bool is_comment = line[0] == '#' && (line[1] == ' ' || !(header.fields & SCRIPT_TIME));

	if (!end_sample(reader, err))
		return false;

	bool fits = reader->held->samples.count ?
			    (header.fields & reader->shared_fields) == reader->shared_fields :
			    script_line_is_typical(line) || line_stream_peek(reader->lines) == '\t';
	if (is_comment)
		read_comment(reader, line);
	else if (header.record)
		read_record(reader, header.record);
	else if (fits)
		return begin_sample(reader, &header, err);
	else
		skip_line(reader);
	return true;
}

static bool read_call(struct script_reader *reader, uint64_t address, const char *text,
		      struct error *err)
{
	if (reader->skips_calls)
		return true;
	if (!reader->has_sample && reader->shared_fields) {
		skip_line(reader);
		return true;
	}
	if (!reader->has_sample &&
	    !begin_sample(reader, &(struct script_header){ .pid = -1, .tid = -1, .cpu = -1 }, err))
		return false;

	/* An address in the first line was that of the data. */
	if (!reader->has_call_lines)
		reader->calls.count = 0;
	reader->has_call_lines = true;
	add_call(reader, address, text);
	return reader->calls.count <= NAMED_MAX_DEPTH ||
	       error_set(err, ERROR_UNSUPPORTED, "a stack has more than a million frames");
}

/* Text that was pasted may have spaces for the tab. A sample without callers is indented too. */
static bool is_indented_call(const struct script_reader *reader, const char *line)
{
	return line[0] == '\t' ||
	       (line[0] == ' ' && reader->has_sample && reader->shared_fields & SCRIPT_TIME &&
		!(script_parse_header(line).fields & SCRIPT_TIME));
}

static bool read_line(struct script_reader *reader, char *line, struct error *err)
{
	struct script_source_line source;
	uint64_t address;
	size_t length = strlen(line);

	while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
		line[--length] = '\0';
	if (!length)
		return end_sample(reader, err);
	if ((reader->calls.count || reader->skips_calls) &&
	    script_parse_source_line(line, &source)) {
		if (reader->skips_calls)
			return true;

		struct script_call *call = array_last(&reader->calls);
		call->file = keep(reader, source.file);
		call->line = call->file ? source.line : 0;
		call->is_inlined |= source.is_inlined;
		return true;
	}

	const char *text =
		is_indented_call(reader, line) ? script_skip_address(line, &address) : NULL;
	return text ? read_call(reader, address, text, err) : read_header(reader, line, err);
}

/* A last line that only lacks its ending still shows all that the others do. */
static bool last_sample_is_cut(const struct script_reader *reader)
{
	if (!reader->has_sample)
		return false;
	if (input_damage(reader->lines->input))
		return true;
	return reader->names_binaries &&
	       (reader->calls.count ?
			!reader->frame_texts.items[array_last(&reader->calls)->text].names_binary :
			reader->held->has_callers);
}

static bool read_lines(struct script_reader *reader, struct error *err)
{
	struct line_stream *lines = reader->lines;
	struct warnings *warnings = &reader->held->warnings;
	bool is_unfinished = false;

	for (char *line; line_stream_next(lines, &line, err);) {
		if (line) {
			is_unfinished = lines->is_unfinished;
			if (!read_line(reader, line, err))
				return error_wrap(err, "line %zu", lines->line_number);
			continue;
		}

		bool is_cut =
			(is_unfinished || input_damage(lines->input)) && last_sample_is_cut(reader);
		if (input_damage(lines->input))
			warn(warnings, WARN_TEXT_DAMAGED, .detail = input_damage(lines->input));
		else if (is_cut)
			warn(warnings, WARN_TEXT_CUT_OFF, .offset = lines->line_number);
		return is_cut || end_sample(reader, err);
	}
	return false;
}

/* A process has the last name of its main thread, where -F +pid says which that is. */
static void name_processes(struct held_profile *held)
{
	struct map name_plus_one = { 0 };

	array_for_each (task, &held->tasks)
		if (task->pid > 0 && task->pid == task->tid)
			*map_at(&name_plus_one, (uint64_t)task->pid) = (uint64_t)task->thread + 1;
	array_for_each (task, &held->tasks)
		if (task->pid != task->tid && map_get(&name_plus_one, (uint64_t)task->pid))
			task->process =
				(uint32_t)(map_get(&name_plus_one, (uint64_t)task->pid) - 1);
	map_deinit(&name_plus_one);
}

static bool finish(struct script_reader *reader, struct error *err)
{
	struct held_profile *held = reader->held;
	struct profile *profile = &held->profile;

	if (!held->samples.count)
		return error_set(
			err, ERROR_CORRUPT,
			"it starts like the text of `perf script`, but has no whole sample");
	if (reader->titles)
		warn(&held->warnings, WARN_SCRIPT_TITLE, .count = reader->titles);
	if (reader->malformed)
		warn(&held->warnings, WARN_SCRIPT_LINES, .count = reader->malformed,
		     .offset = reader->first_malformed);
	if (profile->lost)
		warn(&held->warnings, WARN_LOST_SAMPLES, .count = profile->lost,
		     .total = saturating_add(profile->lost, profile->sample_records));
	name_processes(held);
	held_finish(held, true);
	return true;
}

struct profile *script_open(struct line_stream *lines, const struct context *context,
			    struct error *err)
{
	struct held_profile *held = mem_zeroed(1, sizeof(*held));
	struct script_reader reader = { .held = held, .context = context, .lines = lines };

	held->origin = WARN_FROM_SCRIPT;
	held->profile = (struct profile){ .ops = &held_ops,
					  .format = "perf-script",
					  .frames = context->frames,
					  .times = TIME_RANGE_EMPTY };

	bool ok = read_lines(&reader, err) && finish(&reader, err);
	interner_deinit(&reader.texts);
	array_free(&reader.frame_texts);
	interner_deinit(&reader.strings);
	interner_deinit(&reader.event_names);
	interner_deinit(&reader.task_keys);
	buffer_deinit(&reader.task_key);
	array_free(&reader.calls);
	if (!ok)
		profile_close(&held->profile);
	return ok ? &held->profile : NULL;
}
