/* What surrounds the records: the header, the attrs and the feature table. */
#include <sys/stat.h>

#include "base/str.h"
#include "tests/support/builder/builder.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" when little-endian */

enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, SECTION_SIZE = 16 };
enum { RECORD_ATTR = 64, RECORD_EVENT_TYPE = 65, RECORD_EVENT_UPDATE = 78, UPDATE_NAME = 2 };

static void open_main_file(struct builder *b, const char *mode)
{
	AUTO_FREE char *path =
		mem_printf("%s%s", b->settings.output, b->settings.threads ? "/data" : "");

	stream_open(&b->stream, path, mode, b->settings.stream);
}

static void write_pipe_attr(struct builder *b, const struct event *event)
{
	AUTO_BYTES struct bytes body = builder_bytes(b);

	put_attr(b, &body, event);
	put_ids(&body, event);
	builder_emit(b, RECORD_ATTR, 0, &body);
}

static void write_pipe_name(struct builder *b, const struct event *event)
{
	AUTO_BYTES struct bytes body = builder_bytes(b);

	if (str_equal(b->settings.names, "type")) {
		put_u64(&body, event->config);
		put_text(&body, event->name, 8);
		builder_emit(b, RECORD_EVENT_TYPE, 0, &body);
	} else if (str_equal(b->settings.names, "update") && event->ids.count) {
		put_u64(&body, UPDATE_NAME);
		put_u64(&body, event->ids.items[0]);
		put_text(&body, event->name, 8);
		builder_emit(b, RECORD_EVENT_UPDATE, 0, &body);
	}
}

static void start_pipe(struct builder *b)
{
	AUTO_BYTES struct bytes header = builder_bytes(b);

	put_u64(&header, MAGIC);
	put_u64(&header, PIPE_HEADER_SIZE);
	stream_write_plain(&b->stream, &header.buffer);
	array_for_each (event, &b->events)
		write_pipe_attr(b, event);
	array_for_each (event, &b->events)
		write_pipe_name(b, event);
}

static uint64_t attr_stride(const struct builder *b)
{
	return b->settings.attr_size + SECTION_SIZE;
}

/* Room for the header, then the ids, then the attrs that point at them. */
static void start_file(struct builder *b)
{
	AUTO_BYTES struct bytes front = builder_bytes(b);
	uint64_t ids_offset = FILE_HEADER_SIZE;

	put_zeros(&front, FILE_HEADER_SIZE);
	array_for_each (event, &b->events)
		put_ids(&front, event);
	array_for_each (event, &b->events) {
		put_attr(b, &front, event);
		put_u64(&front, ids_offset);
		put_u64(&front, 8 * event->ids.count);
		ids_offset += 8 * event->ids.count;
	}
	stream_write_plain(&b->stream, &front.buffer);
	b->data_offset = front.buffer.size;
}

void container_start(struct builder *b)
{
	if (b->started)
		return;
	if (!b->events.count) {
		AUTO_LINE struct line line = { 0 };
		char name[] = "cpu-clock";
		line_add(&line, name);
		declare_event(b, &line);
	}
	b->started = true;
	if (b->settings.threads)
		mkdir(b->settings.output, 0777); /* opening the file reports a failure */
	open_main_file(b, "w");
	(b->settings.pipe ? start_pipe : start_file)(b);
	add_standard_features(b);
	add_tracing_data(b);
}

void container_switch_stream(struct builder *b, struct line *line)
{
	AUTO_FREE char *path = mem_printf("%s/data.%s", b->settings.output, line_word(line));

	if (!b->settings.threads)
		die(line, "streams need the setting `threads`");
	stream_close(&b->stream);
	stream_open(&b->stream, path, "w", b->settings.stream);
}

static void write_feature_table(struct builder *b, uint64_t offset)
{
	AUTO_BYTES struct bytes table = builder_bytes(b);
	AUTO_BYTES struct bytes payloads = builder_bytes(b);

	for (size_t i = 0; i < FEATURE_COUNT; i++)
		offset += b->features[i].buffer.size ? SECTION_SIZE : 0;
	for (size_t i = 0; i < FEATURE_COUNT; i++) {
		if (!b->features[i].buffer.size)
			continue;
		put_u64(&table, offset + payloads.buffer.size);
		put_u64(&table, b->features[i].buffer.size);
		put_bytes(&payloads, &b->features[i]);
	}
	put_bytes(&table, &payloads);
	stream_write_plain(&b->stream, &table.buffer);
}

static void put_feature_bits(const struct builder *b, struct bytes *header)
{
	size_t bits = b->settings.word_bits == 32 ? 32 : 64;

	for (size_t first = 0; first < FEATURE_COUNT; first += bits) {
		uint64_t word = 0;
		for (size_t bit = 0; bit < bits; bit++)
			word |= (uint64_t)(b->features[first + bit].buffer.size > 0) << bit;
		put_uint(header, word, bits / 8);
	}
}

static void write_file_header(struct builder *b, uint64_t data_size)
{
	AUTO_BYTES struct bytes header = builder_bytes(b);
	uint64_t attrs_size = b->events.count * attr_stride(b);

	put_u64(&header, MAGIC);
	put_u64(&header, FILE_HEADER_SIZE);
	put_u64(&header, attr_stride(b));
	put_u64(&header, b->data_offset - attrs_size);
	put_u64(&header, attrs_size);
	put_u64(&header, b->data_offset);
	put_u64(&header, data_size);
	put_zeros(&header, SECTION_SIZE);
	put_feature_bits(b, &header);
	stream_seek(&b->stream, 0);
	stream_write_plain(&b->stream, &header.buffer);
}

static void finish_file(struct builder *b)
{
	if (b->settings.threads) {
		stream_close(&b->stream);
		open_main_file(b, "r+");
		fseeko(b->stream.file, 0, SEEK_END);
	}
	if (b->settings.simpleperf)
		add_simpleperf_features(b);
	uint64_t data_end = stream_offset(&b->stream);
	if (!b->settings.killed)
		write_feature_table(b, data_end);
	write_file_header(b, b->settings.killed ? 0 : data_end - b->data_offset);
}

void container_finish(struct builder *b)
{
	container_start(b);
	if (!b->settings.pipe)
		finish_file(b);
	stream_close(&b->stream);
}
