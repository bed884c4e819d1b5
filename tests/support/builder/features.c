/* The features that both recorders know. */
#include "base/str.h"
#include "tests/support/builder/builder.h"

enum { RECORD_BUILD_ID = 67, RECORD_FEATURE = 80, MISC_BUILD_ID_SIZE = 0x8000 };
enum {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_COMPRESSED = 27,
};

void add_feature(struct builder *b, size_t number, const struct bytes *payload)
{
	if (b->settings.pipe) {
		AUTO_BYTES struct bytes body = builder_bytes(b);
		put_u64(&body, number);
		put_bytes(&body, payload);
		builder_emit(b, RECORD_FEATURE, 0, &body);
	} else {
		b->features[number].buffer.size = 0;
		put_bytes(&b->features[number], payload);
	}
}

static void add_string(struct builder *b, size_t number, const char *text)
{
	AUTO_BYTES struct bytes payload = builder_bytes(b);

	put_string(&payload, text);
	add_feature(b, number, &payload);
}

static void add_command_line(struct builder *b)
{
	AUTO_BYTES struct bytes payload = builder_bytes(b);

	put_u32(&payload, 2);
	put_string(&payload, b->settings.simpleperf ? "simpleperf" : "perf");
	put_string(&payload, "record");
	add_feature(b, FEATURE_CMDLINE, &payload);
}

static void add_event_descriptions(struct builder *b)
{
	AUTO_BYTES struct bytes payload = builder_bytes(b);

	put_u32(&payload, b->events.count);
	put_u32(&payload, b->settings.attr_size);
	array_for_each (event, &b->events) {
		put_attr(b, &payload, event);
		put_u32(&payload, event->ids.count);
		put_string(&payload, event->name);
		put_ids(&payload, event);
	}
	add_feature(b, FEATURE_EVENT_DESC, &payload);
}

static void add_compression(struct builder *b)
{
	/* Version, zstd, level, ratio, and the ring buffer's size. */
	static const uint32_t words[] = { 0, 1, 3, 1, 528384 };
	AUTO_BYTES struct bytes payload = builder_bytes(b);

	for (size_t i = 0; i < COUNT_OF(words); i++)
		put_u32(&payload, words[i]);
	add_feature(b, FEATURE_COMPRESSED, &payload);
}

static void add_directory_format(struct builder *b)
{
	AUTO_BYTES struct bytes version = builder_bytes(b);

	put_u64(&version, 1);
	add_feature(b, FEATURE_DIR_FORMAT, &version);
}

void add_standard_features(struct builder *b)
{
	add_string(b, FEATURE_OSRELEASE, "1.0-mkrec");
	add_string(b, FEATURE_ARCH, b->settings.arch);
	add_command_line(b);
	if (b->settings.simpleperf)
		return;
	add_string(b, FEATURE_HOSTNAME, "made-up");
	if (str_equal(b->settings.names, "desc"))
		add_event_descriptions(b);
	if (b->settings.stream.compressed_type)
		add_compression(b);
	if (b->settings.threads)
		add_directory_format(b);
}

void declare_feature(struct builder *b, struct line *line)
{
	AUTO_BYTES struct bytes payload = builder_bytes(b);
	uint64_t number = parse_number(line, line_word(line));

	if (number >= FEATURE_COUNT)
		die(line, "there are only %d features", FEATURE_COUNT);
	while (line_has_word(line))
		put_data(b, line, &payload, line_word(line));
	add_feature(b, number, &payload);
}

void declare_build_id(struct builder *b, struct line *line)
{
	AUTO_BYTES struct bytes body = builder_bytes(b);
	bool padded = line_flag(line, "padded") || b->settings.simpleperf;
	const char *path = line_word(line);
	struct build_id id = parse_build_id(line, line_word(line));
	const struct binary *binary = find_binary(b, path);
	uint16_t misc = (binary && is_kernel_binary(binary) ? MODE_KERNEL : MODE_USER) |
			(padded ? 0 : MISC_BUILD_ID_SIZE);

	put_u32(&body, UINT32_MAX);
	buffer_append(&body.buffer, id.bytes, sizeof(id.bytes));
	put_uint(&body, padded ? 0 : id.size, 1);
	put_zeros(&body, 3);
	put_text(&body, path, 64);
	if (b->settings.pipe) {
		builder_emit(b, RECORD_BUILD_ID, misc, &body);
	} else {
		struct bytes *table = &b->features[FEATURE_BUILD_ID];
		table->big_endian = body.big_endian;
		put_header(table, b->settings.simpleperf ? RECORD_BUILD_ID : 0, misc,
			   body.buffer.size);
		put_bytes(table, &body);
	}
}
