#include "reports/samples.h"

#include "base/text/utf8.h"
#include "profile/sample_queue.h"
#include "query/broken_stacks.h"
#include "query/query_result.h"
#include "reports/format/digits.h"
#include "reports/shared/folded_lines.h"

enum { NANOSECONDS_PER_SECOND = 1000000000, ADDRESS_WIDTH = 16 };

/* It prints as it reads. */
struct samples {
	struct report report;
	const struct profile *profile;
	const char *mixed_event; /* the name that waits go under, or NULL */
	struct table *table;
	size_t printed; /* of the samples that were queued */
	atomic_bool is_done;
};

/* A name as text output has it, once it has been needed. */
typedef ARRAY(struct buffer) spelling_list;

struct samples_part {
	struct samples *report;
	struct sample_queue queue; /* of samples that cannot be written before their turn */
	struct buffer text;	   /* to print at the next flush */
	struct json json;	   /* adds to the text */
	struct buffer stack;
	spelling_list line_ends; /* by frame id, as is the next */
	spelling_list threads;
	spelling_list events; /* two for each, the second for its waits */
};

static void start_table(struct samples *self)
{
	static const struct column columns[] = {
		{ "Time", "time", COLUMN_NUMBER },     { "Pid", "pid", COLUMN_NUMBER },
		{ "Tid", "tid", COLUMN_NUMBER },       { "Thread", "thread", COLUMN_TEXT },
		{ "CPU", "cpu", COLUMN_NUMBER },       { "Event", "event", COLUMN_TEXT },
		{ "Weight", "weight", COLUMN_NUMBER }, { "Stack", "stack", COLUMN_NAME },
	};

	self->table = table_create(&self->report.view);
	table_add_columns(self->table, columns, COUNT_OF(columns));
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct samples *self = REPORT_OF(struct samples, query);
	const struct event_slot *first = &scan->events.slots.items[0];
	enum format format = self->report.view.format;

	(void)err;
	self->profile = scan->profile;
	self->mixed_event = query->events.off_cpu == OFF_CPU_MIXED && !strcmp(first->unit, "ns") ?
				    first->name :
				    NULL;
	if (!self->table && (format == FORMAT_CSV || format == FORMAT_MARKDOWN))
		start_table(self);
	return true;
}

static ssize_t append_to_text(void *text, const char *bytes, size_t size)
{
	buffer_append(text, bytes, size);
	return (ssize_t)size;
}

static void *begin(struct query *query)
{
	struct samples_part *part = mem_zeroed(1, sizeof(*part));

	part->report = REPORT_OF(struct samples, query);
	part->json.out =
		fopencookie(&part->text, "w", (cookie_io_functions_t){ .write = append_to_text });
	if (!part->json.out)
		mem_exhausted();
	return part;
}

static const struct frame *frame_of(const struct samples *self, uint32_t id)
{
	return frame_table_get(self->report.query.frames, id);
}

static bool is_told_apart(const struct frame *frame)
{
	return frame->key.raw || frame_nameless_place(&frame->key);
}

static void write_json_frame(const struct samples *self, struct json *json,
			     const struct sample *sample, size_t at)
{
	const struct frame *frame = frame_of(self, sample->frames[at]);

	json_begin_object(json, NULL);
	json_string(json, "function", is_told_apart(frame) ? frame->shown : NULL);
	json_string(json, "binary", frame->key.binary);
	if (sample->addresses)
		json_unsigned(json, "address", sample->addresses[at]);
	else
		json_null(json, "address");
	if (frame->key.flags & FRAME_INLINED)
		json_bool(json, "inlined", true);
	if (frame->key.file) {
		json_string(json, "file", frame->key.file);
		json_unsigned(json, "line", frame->key.line);
	}
	json_end_object(json);
}

static void write_json_wait(struct json *json, const struct wait *wait)
{
	json_string(json, "state", state_names[wait->state]);
	json_unsigned(json, "runnable", wait_time_in(wait, WAIT_RUNNABLE));
	if (wait->gaps)
		json_bool(json, "unfinished", true);
}

static void write_json(const struct samples *self, struct json *json, const struct sample *sample,
		       const char *event)
{

	json_begin_object(json, NULL);
	json_unsigned(json, "time", sample->time);
	json_signed(json, "pid", sample->pid);
	json_signed(json, "tid", sample->tid);
	json_string(json, "thread", frame_of(self, sample->thread)->shown);
	if (sample->cpu < 0)
		json_null(json, "cpu");
	else
		json_signed(json, "cpu", sample->cpu);
	json_string(json, "event", event);
	json_unsigned(json, "weight", sample->cost.weight);
	if (sample->wait)
		write_json_wait(json, sample->wait);
	if (sample->cost.samples != 1)
		json_unsigned(json, "samples", sample->cost.samples);
	if (truncation_is_broken(sample->truncation))
		json_string(json, "truncated",
			    warning_kind_key(truncation_warning(sample->truncation)));
	json_begin_array(json, "frames");
	for (size_t i = 0; i < sample->depth; i++)
		write_json_frame(self, json, sample, i);
	json_end_array(json);
	json_end_object(json);
}

static struct buffer *spelling_at(spelling_list *spellings, uint32_t id)
{
	if (id >= spellings->count)
		array_extend(spellings, id + 1);
	return &spellings->items[id];
}

/* " function (binary)\n" */
static const struct buffer *line_end_of(struct samples_part *part, uint32_t id)
{
	struct buffer *text = spelling_at(&part->line_ends, id);

	if (text->size)
		return text;

	const struct frame *frame = frame_of(part->report, id);
	buffer_putc(text, ' ');
	utf8_append_printable(text, is_told_apart(frame) ? frame->shown : "[unknown]");
	buffer_puts(text, " (");
	utf8_append_printable(text, frame->key.binary ? frame->key.binary : "[unknown]");
	buffer_puts(text, ")\n");
	return text;
}

static void append_name(struct buffer *text, struct buffer *spelling, const char *name)
{
	if (!spelling->size)
		utf8_append_printable(spelling, name);
	buffer_append(text, spelling->data, spelling->size);
}

/* As "%16x", which would take most of the time. */
static char *put_address(char *at, uint64_t address)
{
	char *digit = at + ADDRESS_WIDTH;

	memset(at, ' ', ADDRESS_WIDTH);
	do
		*--digit = "0123456789abcdef"[address % 16];
	while (address /= 16);
	return at + ADDRESS_WIDTH;
}

/* These two write backward, as digits_before does. */
static char *padded_before(char *end, uint64_t value, int width, const char *prefix)
{
	char *start = digits_before(end, value);

	while (end - start < width)
		*--start = '0';
	for (size_t i = strlen(prefix); i--;)
		*--start = prefix[i];
	return start;
}

static char *id_before(char *end, int32_t id, char prefix)
{
	char *start = padded_before(end, (uint64_t)llabs(id), 1, id < 0 ? "-" : "");

	*--start = prefix;
	return start;
}

/* " pid/tid [cpu] seconds: weight " */
static void append_numbers(struct buffer *text, const struct sample *sample)
{
	char numbers[128];
	char *end = numbers + sizeof(numbers);
	char *at = end;

	*--at = ' ';
	at = padded_before(at, sample->cost.weight, 1, ": ");
	at = padded_before(at, sample->time % NANOSECONDS_PER_SECOND / 1000, 6, ".");
	at = padded_before(at, sample->time / NANOSECONDS_PER_SECOND, 1, "] ");
	at = padded_before(at, (uint64_t)MAX(sample->cpu, 0), 3, " [");
	at = id_before(at, sample->tid, '/');
	at = id_before(at, sample->pid, ' ');
	buffer_append(text, at, (size_t)(end - at));
}

static void write_text(struct samples_part *part, const struct sample *sample, const char *event)
{
	struct buffer *text = &part->text;

	append_name(text, spelling_at(&part->threads, sample->thread),
		    frame_of(part->report, sample->thread)->shown);
	append_numbers(text, sample);
	append_name(text, spelling_at(&part->events, 2 * sample->event + !!sample->wait), event);
	buffer_append(text, ":\n", 2);
	for (size_t i = 0; i < sample->depth; i++) {
		const struct buffer *line_end = line_end_of(part, sample->frames[i]);
		size_t size = 1 + ADDRESS_WIDTH + line_end->size;
		char *at = buffer_reserve(text, size);

		*at++ = '\t';
		at = put_address(at, sample->addresses ? sample->addresses[i] : 0);
		memcpy(at, line_end->data, line_end->size);
		text->size += size;
	}
	buffer_putc(text, '\n');
}

static void write_row(struct samples_part *part, const struct sample *sample, const char *event)
{
	const struct samples *self = part->report;
	struct table *table = self->table;

	part->stack.size = 0;
	for (size_t i = sample->depth; i--;) {
		folded_append_name(&part->stack, frame_of(self, sample->frames[i])->shown, false);
		buffer_puts(&part->stack, i ? ";" : "");
	}
	table_add_row(table, ROW_PLAIN);
	table_integer(table, (int64_t)sample->time);
	table_integer(table, sample->pid);
	table_integer(table, sample->tid);
	table_text(table, frame_of(self, sample->thread)->shown);
	if (sample->cpu < 0)
		table_blank(table);
	else
		table_integer(table, sample->cpu);
	table_text(table, event);
	table_count(table, sample->cost.weight);
	table_text(table, buffer_text(&part->stack));
	table_print_if_long(table);
}

static void write_sample(struct samples_part *part, struct sample sample)
{
	const struct samples *self = part->report;
	const char *event = sample.wait && self->mixed_event ?
				    self->mixed_event :
				    self->profile->events.items[sample.event].name;

	sample.depth = sample_depth_without_mark(&sample, self->report.query.frames);
	if (self->table)
		write_row(part, &sample, event);
	else if (self->report.view.format == FORMAT_JSON)
		write_json(self, &part->json, &sample, event);
	else
		write_text(part, &sample, event);
}

/* Workers write at once, unless they share a table or must count how many have been printed. */
static void add(void *state, const struct sample *sample)
{
	struct samples_part *part = state;
	const struct samples *self = part->report;

	if (self->is_done)
		return;
	if (self->table || self->report.view.top != SIZE_MAX)
		sample_queue_add(&part->queue, sample, 0);
	else
		write_sample(part, *sample);
}

static void flush(void *state)
{
	struct samples_part *part = state;
	struct samples *self = part->report;
	const struct view *view = &self->report.view;

	array_for_each (sample, &part->queue.samples)
		if (self->printed++ < view->top)
			write_sample(part, *sample);
	sample_queue_clear(&part->queue);
	fflush(part->json.out);
	fwrite(buffer_text(&part->text), 1, part->text.size, view->out);
	part->text.size = 0;
	if (self->printed >= view->top || ferror(view->out))
		self->is_done = true;
}

static void free_spellings(spelling_list *spellings)
{
	array_for_each (spelling, spellings)
		buffer_deinit(spelling);
	array_free(spellings);
}

static void merge(struct query *query, void *state)
{
	struct samples_part *part = state;

	(void)query;
	fclose(part->json.out);
	sample_queue_deinit(&part->queue);
	buffer_deinit(&part->text);
	buffer_deinit(&part->stack);
	free_spellings(&part->line_ends);
	free_spellings(&part->threads);
	free_spellings(&part->events);
	free(part);
}

static void print(struct report *report)
{
	struct samples *self = REPORT_OF(struct samples, report);

	if (self->table)
		table_print(self->table);
}

static void deinit(struct report *report)
{
	table_destroy(REPORT_OF(struct samples, report)->table);
}

struct report *samples_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .print = print, .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_RECORDED_EVENTS,
		.needs_addresses = true,
		.enter = enter,
		.begin = begin,
		.add = add,
		.flush = flush,
		.merge = merge,
	};

	(void)request;
	(void)err;
	return report_create(sizeof(struct samples), &ops, projection);
}
