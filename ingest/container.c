#include "ingest/container.h"

#include <inttypes.h>

#include "base/file.h"
#include "ingest/features.h"

enum {
	PIPE_HEADER_SIZE = 16,
	FILE_HEADER_SIZE = 104,
	SECTION_SIZE = 16,
	FEATURE_BITS = 256,
	ATTR_SIZE_LIMIT = 4096,
	SECTION_SIZE_LIMIT = 1 << 30,
};

struct file_section {
	uint64_t offset;
	uint64_t size;
};

struct container {
	int fd;
	uint64_t file_size;
	bool swap;
	uint64_t attr_stride;
	struct file_section attrs;
	struct file_section data;
	bool has_feature[FEATURE_BITS];
};

static bool has_magic(const uint8_t *head, size_t size, const char *magic)
{
	return size >= strlen(magic) && memcmp(head, magic, strlen(magic)) == 0;
}

/* simpleperf writes its header last, so a killed one leaves zeros there, and then its ids. */
static bool has_blank_header(const uint8_t *head, size_t size)
{
	static const uint8_t zeros[FILE_HEADER_SIZE];

	return size >= FILE_HEADER_SIZE + sizeof(uint64_t) && !memcmp(head, zeros, sizeof(zeros)) &&
	       load_u64(head + FILE_HEADER_SIZE, false);
}

bool container_recognizes(const uint8_t *head, size_t size)
{
	return has_magic(head, size, "PERFILE2") || has_magic(head, size, "2ELIFREP") ||
	       has_magic(head, size, "PERFFILE") || has_blank_header(head, size);
}

static struct file_section take_section(struct cursor *c)
{
	uint64_t offset = cursor_u64(c);
	return (struct file_section){ .offset = offset, .size = cursor_u64(c) };
}

/* The cursor has failed if the section is not all there. */
static struct cursor load_section(const struct container *file, struct file_section section,
				  struct buffer *storage)
{
	struct cursor missing = { .data = (const uint8_t *)"", .failed = true };
	struct error ignored;

	if (section.size > SECTION_SIZE_LIMIT ||
	    saturating_add(section.offset, section.size) > file->file_size)
		return missing;
	storage->size = 0;
	char *bytes = buffer_reserve(storage, section.size);
	if (file_read_at(file->fd, bytes, section.size, section.offset, &ignored) !=
	    (ssize_t)section.size)
		return missing;
	return cursor_over(bytes, section.size, file->swap);
}

static void decode_feature_bits(struct container *file, const uint8_t *bitmap, size_t word_size)
{
	bool big_endian = file->swap != HOST_IS_BIG_ENDIAN;

	for (size_t bit = 0; bit < FEATURE_BITS; bit++) {
		size_t byte = big_endian ? (bit / 8) ^ (word_size - 1) : bit / 8;
		file->has_feature[bit] = bitmap[byte] >> bit % 8 & 1;
	}
}

static bool decode_file_header(struct container *file, struct cursor *c, struct error *err)
{
	file->attr_stride = cursor_u64(c);
	file->attrs = take_section(c);
	file->data = take_section(c);
	take_section(c);

	const uint8_t *bitmap = cursor_bytes(c, FEATURE_BITS / 8);
	if (!bitmap)
		return error_set(err, ERROR_CORRUPT, "cut off inside its header, at byte %zu",
				 c->size);
	/* The bitmap is made of the recorder's longs; every perf sets the host name's bit. */
	decode_feature_bits(file, bitmap, sizeof(uint64_t));
	if (!file->has_feature[FEATURE_HOSTNAME] && file->has_feature[FEATURE_HOSTNAME + 32])
		decode_feature_bits(file, bitmap, sizeof(uint32_t));
	return true;
}

/*
 * After a blank header come the ids and then the attr table, whose entries point back at them: the
 * first one at the byte after the header, and the last one up to the table itself.
 */
static bool guess_file_header(struct container *file, struct error *err)
{
	AUTO_BUFFER struct buffer storage = { 0 };
	struct cursor start = load_section(
		file, (struct file_section){ .size = MIN(file->file_size, 4u << 20) }, &storage);

	for (uint64_t table = FILE_HEADER_SIZE; table < start.size; table += sizeof(uint64_t)) {
		struct cursor c = start;
		cursor_seek(&c, table + offsetof(struct perf_event_attr, size));
		uint64_t attr_size = cursor_u32(&c);
		uint64_t ids_end = FILE_HEADER_SIZE;

		for (cursor_seek(&c, table); attr_size >= PERF_ATTR_SIZE_VER0 && ids_end < table;) {
			cursor_skip(&c, attr_size);
			struct file_section ids = take_section(&c);
			if (ids.offset != ids_end || !ids.size)
				break;
			ids_end = saturating_add(ids_end, ids.size);
		}
		if (ids_end == table && table > FILE_HEADER_SIZE) {
			file->attr_stride = attr_size + SECTION_SIZE;
			file->attrs =
				(struct file_section){ .offset = table, .size = c.pos - table };
			file->data = (struct file_section){ .offset = c.pos };
			return true;
		}
	}
	return error_set(err, ERROR_CORRUPT, "not a recording: it starts with zeros");
}

static bool read_attrs(const struct container *file, struct events *events, struct error *err)
{
	AUTO_BUFFER struct buffer table_storage = { 0 };
	AUTO_BUFFER struct buffer id_storage = { 0 };
	struct cursor table = load_section(file, file->attrs, &table_storage);
	uint64_t id_bytes = 0;

	if (file->attr_stride < PERF_ATTR_SIZE_VER0 + SECTION_SIZE ||
	    file->attr_stride > ATTR_SIZE_LIMIT)
		return error_set(err, ERROR_CORRUPT,
				 "its header gives events an impossible size of %" PRIu64 " bytes",
				 file->attr_stride);
	if (table.failed)
		return error_set(err, ERROR_CORRUPT,
				 "its table of events, at byte %" PRIu64 ", is cut off",
				 file->attrs.offset);
	while (cursor_left(&table) >= file->attr_stride) {
		struct cursor attr = cursor_take(&table, file->attr_stride - SECTION_SIZE);
		struct file_section ids = take_section(&table);
		uint32_t own_size =
			load_u32(attr.data + offsetof(struct perf_event_attr, size), file->swap);

		attr.size = MIN(attr.size, MAX(own_size, (uint32_t)PERF_ATTR_SIZE_VER0));
		/* Lists that overlap could make this loop read the file over and over. */
		id_bytes = saturating_add(id_bytes, ids.size);
		if (id_bytes > file->file_size)
			ids.size = 0;
		if (!events_add(events, attr, load_section(file, ids, &id_storage), err))
			return false;
	}
	return true;
}

static void read_features(const struct container *file, struct header *header)
{
	AUTO_BUFFER struct buffer storage = { 0 };
	struct file_section entry = { .offset = header->data_end, .size = SECTION_SIZE };
	uint64_t end = header->data_end;

	for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
		if (!file->has_feature[feature])
			continue;

		struct cursor c = load_section(file, entry, &storage);
		struct file_section section = take_section(&c);
		entry.offset += SECTION_SIZE;
		end = c.failed ? UINT64_MAX :
				 MAX(MAX(end, entry.offset),
				     saturating_add(section.offset, section.size));
		if (c.failed || section.offset < header->data_end ||
		    saturating_add(section.offset, section.size) > file->file_size)
			features_warn_of_damage(header);
		else if (features_wants(feature))
			features_read(header, feature, load_section(file, section, &storage));
	}
	if (end < file->file_size && !warnings_find(&header->warnings, WARN_DAMAGED_FEATURES))
		warn(&header->warnings, WARN_TRAILING_BYTES, .offset = end);
}

static void locate_data(const struct container *file, struct header *header)
{
	header->data_start = file->data.offset;
	header->data_end = saturating_add(file->data.offset, file->data.size);
	if (!file->data.size) {
		header->data_end = UINT64_MAX;
		warn(&header->warnings, WARN_UNFINISHED);
	} else if (header->data_end > file->file_size) {
		warn(&header->warnings, WARN_FILE_CUT_OFF, .offset = file->file_size,
		     .total = header->data_end);
	} else {
		read_features(file, header);
	}
}

static bool read_file_mode(struct input *input, struct container *file, struct cursor *head,
			   struct header *header, struct error *err)
{
	bool is_blank = has_blank_header(head->data, head->size);

	if (!input_make_seekable(input, err))
		return false;
	file->fd = input_file(input, &file->file_size);
	if (!(is_blank ? guess_file_header(file, err) : decode_file_header(file, head, err)) ||
	    !read_attrs(file, &header->events, err))
		return false;

	header->facts.by_simpleperf = is_blank;
	for (unsigned bit = FEATURE_FIRST_OF_SIMPLEPERF; bit <= FEATURE_LAST_OF_SIMPLEPERF; bit++)
		header->facts.by_simpleperf |= file->has_feature[bit];
	header->is_directory = file->has_feature[FEATURE_DIRECTORY];
	locate_data(file, header);
	return true;
}

bool container_read(struct input *input, struct header *header, struct error *err)
{
	size_t head_size;
	const uint8_t *head = input_head(input, &head_size);
	struct container file = { .swap = has_magic(head, head_size, "2ELIFREP") !=
					  HOST_IS_BIG_ENDIAN };
	struct cursor c = cursor_over(head, head_size, file.swap);

	if (has_magic(head, head_size, "PERFFILE"))
		return error_set(err, ERROR_UNSUPPORTED,
				 "it has the format of perf 3.2 and older (PERFFILE), which is not "
				 "supported");
	header->facts.swap = file.swap;
	cursor_skip(&c, strlen("PERFILE2"));
	if (cursor_u64(&c) != PIPE_HEADER_SIZE)
		return read_file_mode(input, &file, &c, header, err);

	header->facts.is_pipe_mode = true;
	header->data_start = PIPE_HEADER_SIZE;
	header->data_end = UINT64_MAX;
	return true;
}
