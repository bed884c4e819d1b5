/* The fields of tracepoints: their formats, and the raw data of their samples. */
#include "base/str.h"
#include "tests/support/builder/builder.h"

enum { FEATURE_TRACING_DATA = 1, RECORD_TRACING_DATA = 66, RECORD_SIMPLEPERF_TRACING_DATA = 32777 };
enum { COMMON_FIELDS_SIZE = 8 };

void declare_format(struct builder *b, struct line *line, struct event *event)
{
	for (const char **item = line_list(line, "format"); *item; item++) {
		const char *type = strchr(*item, ':');

		if (!type || !type[1] || !strchr("usp", type[1]))
			die(line, "'%s' is not a field such as size:u64", *item);
		array_push(&event->format,
			   (struct tracepoint_field){
				   .name = arena_text(&b->strings, *item, (size_t)(type - *item)),
				   .kind = type[1],
				   .size = parse_number(line, type + 2) / 8 });
		event->fields |= FIELD_RAW;
	}
}

void put_tracepoint_values(struct line *line, const struct event *event, struct bytes *to)
{
	const char **value = line_list(line, "values");

	put_u16(to, event->config);
	put_uint(to, line_number(line, "context", 0), 1);
	put_zeros(to, COMMON_FIELDS_SIZE - 3);
	array_for_each (field, &event->format)
		put_uint(to, *value ? parse_number(line, *value++) : 0, field->size);
}

static void put_format(struct bytes *to, const struct event *event)
{
	AUTO_BUFFER struct buffer text = { 0 };
	size_t offset = COMMON_FIELDS_SIZE;

	buffer_printf(&text,
		      "name: made_up\nID: %llu\nformat:\n"
		      "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		      "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n\n",
		      (unsigned long long)event->config);
	array_for_each (field, &event->format) {
		buffer_printf(&text, "\tfield:%s %s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n",
			      field->kind == 'p' ? "void *" : "number", field->name, offset,
			      field->size, field->kind == 's');
		offset += field->size;
	}
	/* A reader must not evaluate this. */
	buffer_puts(&text, "\nprint fmt: \"%s\", __print_flags(1, \"|\", { 1 / 0, \"S\" })\n");
	put_u64(to, text.size);
	buffer_append(&to->buffer, text.data, text.size);
}

static void put_tracing_data(const struct builder *b, struct bytes *to, size_t count)
{
	put_text(to, "\027\010\104tracing0.6", 1);
	put_uint(to, to->big_endian, 1);
	put_uint(to, sizeof(uint64_t), 1);
	put_u32(to, 4096);
	put_text(to, "header_page", 1);
	put_u64(to, 0);
	put_text(to, "header_event", 1);
	put_u64(to, 0);
	put_u32(to, 0); /* ftrace's events */
	put_u32(to, 1);
	put_text(to, "made_up", 1);
	put_u32(to, count);
	array_for_each (event, &b->events)
		if (event->format.count)
			put_format(to, event);
	put_zeros(to, 4 + 4 + 8); /* kallsyms, printk formats and saved commands */
	put_padding(to, 8);
}

void add_tracing_data(struct builder *b)
{
	AUTO_BYTES struct bytes data = builder_bytes(b);
	AUTO_BYTES struct bytes body = builder_bytes(b);
	size_t count = 0;

	array_for_each (event, &b->events)
		count += event->format.count > 0;
	if (!count)
		return;
	put_tracing_data(b, &data, count);
	put_u32(&body, data.buffer.size);
	if (b->settings.simpleperf) {
		put_bytes(&body, &data);
		put_u32(&body, 0);
		builder_emit(b, RECORD_SIMPLEPERF_TRACING_DATA, 0, &body);
	} else if (b->settings.pipe) {
		put_u32(&body, 0);
		builder_emit(b, RECORD_TRACING_DATA, 0, &body);
		stream_write_plain(&b->stream, &data.buffer);
	} else {
		add_feature(b, FEATURE_TRACING_DATA, &data);
	}
}
