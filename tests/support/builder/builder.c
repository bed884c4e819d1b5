#include "tests/support/builder/builder.h"

#include "base/file.h"
#include "base/numbers.h"
#include "base/str.h"

enum { RECORD_SPLIT = 32772, RECORD_SPLIT_END = 32773, SPLIT_MAX = UINT16_MAX - 8 };
enum { FIRST_PERF_TOOL_TYPE = 64, FIRST_SIMPLEPERF_TYPE = 32768 };

void builder_deinit(struct builder *b)
{
	array_for_each (event, &b->events) {
		array_free(&event->ids);
		array_free(&event->format);
	}
	array_for_each (binary, &b->binaries)
		array_free(&binary->functions);
	for (size_t i = 0; i < FEATURE_COUNT; i++)
		bytes_deinit(&b->features[i]);
	array_free(&b->events);
	array_free(&b->binaries);
	array_free(&b->label_addresses);
	interner_deinit(&b->labels);
	bytes_deinit(&b->meta_info);
	arena_deinit(&b->strings);
}

struct bytes builder_bytes(const struct builder *b)
{
	return (struct bytes){ .big_endian = b->settings.stream.big_endian };
}

struct origin builder_origin(const struct builder *b, struct line *line)
{
	struct origin origin = b->defaults;
	const char *name = line_text(line, "event", NULL);

	if (line_text(line, "pid", NULL))
		origin.pid = origin.tid = line_number(line, "pid", 0);
	if (name)
		origin.event = find_event(b, line, name);
	const struct event *event = &b->events.items[origin.event];
	origin.tid = line_number(line, "tid", origin.tid);
	origin.cpu = line_number(line, "cpu", origin.cpu);
	origin.id = event->ids.count ? event->ids.items[0] : 0;
	return origin;
}

struct origin builder_next_origin(struct builder *b, struct line *line)
{
	struct origin origin = builder_origin(b, line);

	origin.id = line_number(line, "id", origin.id);
	origin.time = b->defaults.time = line_number(line, "time", b->defaults.time + b->step);
	return origin;
}

static void emit_split(struct builder *b, const struct buffer *record, size_t part_size)
{
	AUTO_BYTES struct bytes parts = builder_bytes(b);

	for (size_t done = 0; done < record->size; done += part_size) {
		size_t size = MIN(part_size, record->size - done);
		put_header(&parts, RECORD_SPLIT, 0, size);
		buffer_append(&parts.buffer, record->data + done, size);
	}
	put_header(&parts, RECORD_SPLIT_END, 0, 0);
	stream_write(&b->stream, &parts.buffer);
}

void builder_emit(struct builder *b, uint32_t type, uint16_t misc, const struct bytes *body)
{
	AUTO_BYTES struct bytes record = builder_bytes(b);
	bool too_large = body->buffer.size > SPLIT_MAX;

	if (too_large && type < FIRST_SIMPLEPERF_TYPE)
		die(NULL, "a record of type %u has %zu bytes", type, body->buffer.size);
	put_header(&record, type, misc, body->buffer.size);
	put_bytes(&record, body);
	if (b->split || too_large)
		emit_split(b, &record.buffer, b->split ? b->split : SPLIT_MAX);
	else if (b->plain || (type >= FIRST_PERF_TOOL_TYPE && type < FIRST_SIMPLEPERF_TYPE))
		stream_write_plain(&b->stream, &record.buffer);
	else
		stream_write(&b->stream, &record.buffer);
}

static void put_file(const struct line *line, struct bytes *to, const char *path)
{
	struct error err;
	AUTO_CLOSE int fd = file_open_regular(path, &err);

	if (fd < 0 || !file_read_rest(fd, INT32_MAX, &to->buffer, &err))
		die(line, "%s: %s", path, err.text);
}

void put_data(const struct builder *b, const struct line *line, struct bytes *to, const char *item)
{
	static const struct named_bits widths[] = {
		{ "u8", 8 }, { "u16", 16 }, { "u32", 32 }, { "u64", 64 }, { NULL },
	};
	const char *colon = strchrnul(item, ':');
	const char *value = *colon ? colon + 1 : colon;
	AUTO_FREE char *type = mem_strndup(item, (size_t)(colon - item));
	const struct named_bits *width = find_bits(widths, type);

	if (width)
		put_uint(to, parse_address(b, line, value), width->bits / 8);
	else if (str_equal(type, "zero"))
		put_zeros(to, parse_number(line, value));
	else if (str_equal(type, "text"))
		buffer_puts(&to->buffer, value);
	else if (str_equal(type, "str"))
		put_string(to, value);
	else if (str_equal(type, "file"))
		put_file(line, to, value);
	else
		die(line, "'%s' is not a data item", item);
}
