#include "reports/samples.h"

#include <inttypes.h>

#include "base/text/utf8.h"
#include "query/broken_stacks.h"
#include "query/query_result.h"
#include "reports/shared/folded_lines.h"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* It prints as it reads, on one thread, so it is its own part. */
struct samples {
	struct report report;
	const struct profile *profile;
	const char *mixed_event; /* the name that waits go under, or NULL */
	size_t printed;
	struct json json;
	struct table *table;
	struct buffer text;
	ARRAY(char *) line_ends; /* by frame id, once it has been written as text */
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
	self->json.out = self->report.view.out;
	if (!self->table && (format == FORMAT_CSV || format == FORMAT_MARKDOWN))
		start_table(self);
	return true;
}

static void *begin(struct query *query)
{
	return query;
}

static const struct frame *frame_of(const struct samples *self, uint32_t id)
{
	return frame_table_get(self->report.query.frames, id);
}

static bool is_told_apart(const struct frame *frame)
{
	return frame->key.raw || frame_nameless_place(&frame->key);
}

static void write_json_frame(struct samples *self, const struct sample *sample, size_t at)
{
	const struct frame *frame = frame_of(self, sample->frames[at]);
	struct json *json = &self->json;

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

static void write_json(struct samples *self, const struct sample *sample, const char *event)
{
	struct json *json = &self->json;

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
		write_json_frame(self, sample, i);
	json_end_array(json);
	json_end_object(json);
}

/* " function (binary)\n" */
static const char *line_end_of(struct samples *self, uint32_t id)
{
	array_extend(&self->line_ends, id + 1);
	if (self->line_ends.items[id])
		return self->line_ends.items[id];

	const struct frame *frame = frame_of(self, id);
	struct buffer text = { 0 };
	buffer_putc(&text, ' ');
	utf8_append_printable(&text, is_told_apart(frame) ? frame->shown : "[unknown]");
	buffer_puts(&text, " (");
	utf8_append_printable(&text, frame->key.binary ? frame->key.binary : "[unknown]");
	buffer_puts(&text, ")\n");
	return self->line_ends.items[id] = buffer_release(&text);
}

/* As "\t%16x", which would take most of the time. */
static void append_address(struct buffer *text, uint64_t address)
{
	char field[] = "\t               0";

	for (char *digit = field + strlen(field) - 1; address; address /= 16)
		*digit-- = "0123456789abcdef"[address % 16];
	buffer_append(text, field, sizeof(field) - 1);
}

static void write_text(struct samples *self, const struct sample *sample, const char *event)
{
	struct buffer *text = &self->text;

	text->size = 0;
	utf8_append_printable(text, frame_of(self, sample->thread)->shown);
	buffer_printf(text, " %d/%d [%03d] %" PRIu64 ".%06" PRIu64 ": %" PRIu64 " ", sample->pid,
		      sample->tid, MAX(sample->cpu, 0), sample->time / NANOSECONDS_PER_SECOND,
		      sample->time % NANOSECONDS_PER_SECOND / 1000, sample->cost.weight);
	utf8_append_printable(text, event);
	buffer_puts(text, ":\n");
	for (size_t i = 0; i < sample->depth; i++) {
		append_address(text, sample->addresses ? sample->addresses[i] : 0);
		buffer_puts(text, line_end_of(self, sample->frames[i]));
	}
	buffer_putc(text, '\n');
	fwrite(text->data, 1, text->size, self->report.view.out);
}

static void write_row(struct samples *self, const struct sample *sample, const char *event)
{
	struct table *table = self->table;

	self->text.size = 0;
	for (size_t i = sample->depth; i--;) {
		folded_append_name(&self->text, frame_of(self, sample->frames[i])->shown, false);
		buffer_puts(&self->text, i ? ";" : "");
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
	table_text(table, buffer_text(&self->text));
	table_print_if_long(table);
}

static void add(void *part, const struct sample *taken)
{
	struct samples *self = part;
	struct sample sample = *taken;
	const char *event = self->profile->events.items[sample.event].name;

	if (self->printed++ >= self->report.view.top || ferror_unlocked(self->report.view.out))
		return;
	if (sample.wait && self->mixed_event)
		event = self->mixed_event;
	sample.depth = sample_depth_without_mark(&sample, self->report.query.frames);

	if (self->table)
		write_row(self, &sample, event);
	else if (self->report.view.format == FORMAT_JSON)
		write_json(self, &sample, event);
	else
		write_text(self, &sample, event);
}

static void print(struct report *report)
{
	struct samples *self = REPORT_OF(struct samples, report);

	if (self->table)
		table_print(self->table);
}

static void deinit(struct report *report)
{
	struct samples *self = REPORT_OF(struct samples, report);

	table_destroy(self->table);
	buffer_deinit(&self->text);
	array_for_each (line_end, &self->line_ends)
		free(*line_end);
	array_free(&self->line_ends);
}

struct report *samples_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .print = print, .deinit = deinit };
	static const struct projection projection = {
		.coverage = COVERS_RECORDED_EVENTS,
		.needs_addresses = true,
		.needs_time_order = true,
		.enter = enter,
		.begin = begin,
		.add = add,
	};

	(void)request;
	(void)err;
	return report_create(sizeof(struct samples), &ops, projection);
}
