#include <inttypes.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/file.h"
#include "base/interner.h"
#include "base/map.h"
#include "base/numbers.h"
#include "symbolize/runtime/code_history.h"
#include "symbolize/runtime/jitdump_format.h"
#include "symbolize/runtime/runtime.h"

enum { NEWEST_VERSION = 2, FLAG_TSC = 1, LOAD_FIELDS_SIZE = 40 };

/* Most of a dump is machine code and line tables, so only the head of each record is looked at. */
enum {
	MAX_RECORD_HEAD = JITDUMP_RECORD_HEADER_SIZE + LOAD_FIELDS_SIZE + RUNTIME_MAX_NAME,
	WINDOW_SIZE = 2 * MAX_RECORD_HEAD,
};

struct jitdump {
	struct code_history history;
	struct interner names;
	struct interner unwind_data; /* of struct jit_unwind_data */
	struct jitdump_clock clock;
};

struct dump_reader {
	struct jitdump *dump;
	struct map load_by_index;	/* a position in the history, plus one */
	struct buffer next_unwind_data; /* for the next load; empty if there is none */
	uint64_t next_record; /* the first that describes the next load; 0 before there is one */
	bool swap;
	uint64_t size;
	/* The part of the dump that is in memory; the rest comes through `space` from `fd`. */
	const uint8_t *window;
	uint64_t window_start;
	uint64_t window_end;
	uint8_t *space;
	int fd;
};

/* Offsets never go back. The cursor is shorter than `size` where the dump ends. */
static bool look_at(struct dump_reader *reader, uint64_t offset, size_t size, struct cursor *bytes,
		    struct error *err)
{
	if (MIN(offset + size, reader->size) > reader->window_end) {
		ssize_t got = file_read_at(reader->fd, reader->space, WINDOW_SIZE, offset, err);
		if (got < 0)
			return false;
		reader->window = reader->space;
		reader->window_start = offset;
		reader->window_end = offset + (size_t)got;
	}
	*bytes = cursor_over(reader->window, reader->window_end - reader->window_start,
			     reader->swap);
	cursor_seek(bytes, offset - reader->window_start);
	*bytes = cursor_take(bytes, MIN(size, cursor_left(bytes)));
	return true;
}

static bool read_header(struct dump_reader *reader, uint64_t *header_size, struct error *err)
{
	struct cursor header;
	if (!look_at(reader, 0, JITDUMP_HEADER_SIZE, &header, err))
		return false;

	uint32_t magic = cursor_u32(&header);
	if (magic != JITDUMP_MAGIC && bswap_32(magic) != JITDUMP_MAGIC)
		return error_set(err, ERROR_CORRUPT, "not a jitdump file");
	header.swap = reader->swap = magic != JITDUMP_MAGIC;
	uint32_t version = cursor_u32(&header);
	*header_size = cursor_u32(&header);
	cursor_skip(&header, 12); /* machine, padding, pid */
	reader->dump->clock.opened_at = cursor_u64(&header);
	reader->dump->clock.uses_tsc = cursor_u64(&header) & FLAG_TSC;

	if (header.failed || *header_size < JITDUMP_HEADER_SIZE || *header_size > reader->size)
		return error_set(err, ERROR_CORRUPT, "the jitdump header is cut short");
	if (version > NEWEST_VERSION)
		return error_set(err, ERROR_UNSUPPORTED, "unknown jitdump version %" PRIu32,
				 version);
	return true;
}

static void read_unwind_data(struct dump_reader *reader, struct cursor *fields)
{
	uint64_t size = cursor_u64(fields);
	uint64_t search_table_size = cursor_u64(fields); /* it follows the .eh_frame */
	cursor_skip(fields, 8);				 /* the mapped size */
	const uint8_t *eh_frame = cursor_bytes(fields, saturating_sub(size, search_table_size));
	struct buffer *data = &reader->next_unwind_data;

	/* Code whose unwind data is damaged or too long is still named. */
	data->size = 0;
	if (fields->failed || size <= search_table_size)
		return;

	/* The padding is cleared too, since equal data is found by its bytes. */
	struct jit_unwind_data head;
	memset(&head, 0, sizeof(head));
	head.size = (uint32_t)(size - search_table_size);
	head.swap = reader->swap;
	buffer_append(data, &head, offsetof(struct jit_unwind_data, eh_frame));
	buffer_append(data, eh_frame, head.size);
}

static const struct jit_unwind_data *take_unwind_data(struct dump_reader *reader,
						      uint64_t code_size)
{
	struct buffer *data = &reader->next_unwind_data;
	struct interner *known = &reader->dump->unwind_data;

	if (!data->size)
		return NULL;
	memcpy(data->data + offsetof(struct jit_unwind_data, code_size), &code_size,
	       sizeof(code_size));
	uint32_t id = interner_add(known, data->data, data->size);
	data->size = 0;
	return known->entries.items[id].bytes;
}

static bool read_load(struct dump_reader *reader, uint64_t time, struct cursor *fields)
{
	cursor_skip(fields, 16); /* pid, tid, vma */
	uint64_t start = cursor_u64(fields);
	uint64_t size = cursor_u64(fields);
	uint64_t index = cursor_u64(fields);
	const char *name = cursor_string(fields);
	if (fields->failed)
		return false;

	struct jitdump *dump = reader->dump;
	size_t position = dump->history.changes.count;
	uint32_t id = interner_add_string(&dump->names, name);
	code_history_add(
		&dump->history,
		(struct code_change){ .time = time,
				      .start = start,
				      .end = saturating_add(start, size),
				      .name = *name ? interner_string(&dump->names, id) : NULL,
				      .unwind_data = take_unwind_data(reader, size),
				      .record = reader->next_record });
	reader->next_record = 0;
	*map_at(&reader->load_by_index, index) =
		dump->history.changes.count > position ? position + 1 : 0;
	return true;
}

static bool read_move(struct dump_reader *reader, uint64_t time, struct cursor *fields)
{
	cursor_skip(fields, 16); /* pid, tid, vma */
	uint64_t old_start = cursor_u64(fields);
	uint64_t new_start = cursor_u64(fields);
	uint64_t size = cursor_u64(fields);
	uint64_t load = map_get(&reader->load_by_index, cursor_u64(fields));
	if (fields->failed)
		return false;

	struct code_history *history = &reader->dump->history;
	struct code_change moved =
		load ? history->changes.items[load - 1] : (struct code_change){ 0 };
	moved.time = time;
	moved.start = new_start;
	moved.end = saturating_add(new_start, size);
	code_history_add(history, (struct code_change){ .time = time,
							.start = old_start,
							.end = saturating_add(old_start, size) });
	code_history_add(history, moved);
	return true;
}

/* Steps *offset to the next record, or to the end when there is no whole record left. */
static bool read_record(struct dump_reader *reader, uint64_t *offset, struct error *err)
{
	struct cursor record;
	if (!look_at(reader, *offset, MAX_RECORD_HEAD, &record, err))
		return false;

	uint32_t kind = cursor_u32(&record);
	uint32_t size = cursor_u32(&record);
	uint64_t time = cursor_u64(&record);
	bool is_unwritten = !kind && !size && !time;
	if (record.failed || is_unwritten || size > reader->size - *offset) {
		*offset = reader->size;
		return true;
	}

	record.size = MIN(record.size, size);
	if (!reader->dump->clock.first_record_at)
		reader->dump->clock.first_record_at = time;
	if (kind == JITDUMP_LINES || (kind == JITDUMP_LOAD && !reader->next_record))
		reader->next_record = *offset;
	if (kind == JITDUMP_UNWIND_DATA && size >= JITDUMP_RECORD_HEADER_SIZE)
		read_unwind_data(reader, &record);
	if (size < JITDUMP_RECORD_HEADER_SIZE ||
	    (kind == JITDUMP_LOAD && !read_load(reader, time, &record)) ||
	    (kind == JITDUMP_MOVE && !read_move(reader, time, &record)))
		return error_set(err, ERROR_CORRUPT, "the record at 0x%" PRIx64 " is damaged",
				 *offset);
	if (reader->dump->history.changes.count > CODE_HISTORY_MAX_CHANGES)
		return error_set(err, ERROR_UNSUPPORTED, "more than the limit of %d code loads",
				 CODE_HISTORY_MAX_CHANGES);
	*offset += size;
	return true;
}

static struct jitdump *read_dump(struct dump_reader *reader, struct error *err)
{
	reader->dump = mem_zeroed(1, sizeof(*reader->dump));

	uint64_t offset = 0;
	bool ok = read_header(reader, &offset, err);
	while (ok && offset < reader->size)
		ok = read_record(reader, &offset, err);
	map_deinit(&reader->load_by_index);
	buffer_deinit(&reader->next_unwind_data);
	if (!ok) {
		jitdump_destroy(reader->dump);
		return NULL;
	}
	code_history_freeze(&reader->dump->history);
	return reader->dump;
}

struct jitdump *jitdump_read(const char *path, struct error *err)
{
	AUTO_CLOSE int fd = file_open_regular(path, err);
	if (fd < 0)
		return NULL;

	struct stat status;
	if (fstat(fd, &status) != 0) {
		error_format_errno(err, "cannot read");
		return NULL;
	}
	AUTO_FREE uint8_t *space = mem_alloc(WINDOW_SIZE);
	struct dump_reader reader = { .size = (uint64_t)status.st_size, .space = space, .fd = fd };
	return read_dump(&reader, err);
}

struct jitdump *jitdump_parse(const void *bytes, size_t size, struct error *err)
{
	struct dump_reader reader = { .size = size, .window = bytes, .window_end = size, .fd = -1 };
	return read_dump(&reader, err);
}

void jitdump_destroy(struct jitdump *dump)
{
	if (!dump)
		return;
	code_history_deinit(&dump->history);
	interner_deinit(&dump->names);
	interner_deinit(&dump->unwind_data);
	free(dump);
}

struct jitdump_clock jitdump_clock(const struct jitdump *dump)
{
	return dump->clock;
}

bool jitdump_has_unwind_data(const struct jitdump *dump)
{
	return dump->unwind_data.entries.count;
}

struct jit_code jitdump_find(const struct jitdump *dump, uint64_t runtime_addr, uint64_t time)
{
	return code_history_find(&dump->history, runtime_addr, time);
}

bool jitdump_find_during(const struct jitdump *dump, uint64_t runtime_addr, struct time_range times,
			 struct jit_code *code)
{
	enum { MAX_CHANGES = 16 };
	struct jit_code earlier = *code =
		jitdump_find(dump, runtime_addr, MIN(times.to, UINT64_MAX - 1));

	for (int changes = 0; earlier.from > times.from; changes++) {
		earlier = jitdump_find(dump, runtime_addr, earlier.from - 1);
		if (!code->name)
			*code = earlier;
		if (changes == MAX_CHANGES ||
		    (earlier.name && (earlier.name != code->name || earlier.start != code->start)))
			return false;
	}
	return true;
}
