/* The format is that of tools/perf/Documentation/jitdump-specification.txt in the Linux sources. */
#include <inttypes.h>
#include <sys/stat.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/interner.h"
#include "base/map.h"
#include "base/numbers.h"
#include "symbolize/runtime/code_history.h"
#include "symbolize/runtime/runtime.h"

enum { MAGIC = 0x4A695444, NEWEST_VERSION = 2, FLAG_TSC = 1 };
enum { KIND_LOAD = 0, KIND_MOVE = 1 };
enum { FILE_HEADER_SIZE = 40, RECORD_HEADER_SIZE = 16, LOAD_FIELDS_SIZE = 40 };

/* Most of a dump is machine code and line tables, so only the head of each record is looked at. */
enum {
	MAX_RECORD_HEAD = RECORD_HEADER_SIZE + LOAD_FIELDS_SIZE + RUNTIME_MAX_NAME,
	WINDOW_SIZE = 2 * MAX_RECORD_HEAD,
};

struct jitdump {
	struct code_history history;
	struct interner names;
	bool uses_tsc;
};

struct dump_reader {
	struct jitdump *dump;
	struct map name_ids; /* by code index, plus one */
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
	if (!look_at(reader, 0, FILE_HEADER_SIZE, &header, err))
		return false;

	uint32_t magic = cursor_u32(&header);
	if (magic != MAGIC && bswap_32(magic) != MAGIC)
		return error_set(err, ERROR_CORRUPT, "not a jitdump file");
	header.swap = reader->swap = magic != MAGIC;
	uint32_t version = cursor_u32(&header);
	*header_size = cursor_u32(&header);
	cursor_skip(&header, 20); /* machine, padding, pid, time */
	reader->dump->uses_tsc = cursor_u64(&header) & FLAG_TSC;

	if (header.failed || *header_size < FILE_HEADER_SIZE || *header_size > reader->size)
		return error_set(err, ERROR_CORRUPT, "the jitdump header is cut short");
	if (version > NEWEST_VERSION)
		return error_set(err, ERROR_UNSUPPORTED, "unknown jitdump version %" PRIu32,
				 version);
	return true;
}

static void place_code(struct jitdump *dump, uint64_t time, uint64_t start, uint64_t size,
		       const char *name)
{
	code_history_add(&dump->history,
			 (struct code_change){ .time = time,
					       .start = start,
					       .end = saturating_add(start, size),
					       .name = name && *name ? name : NULL });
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

	uint32_t id = interner_add_string(&reader->dump->names, name);
	*map_at(&reader->name_ids, index) = (uint64_t)id + 1;
	place_code(reader->dump, time, start, size, interner_string(&reader->dump->names, id));
	return true;
}

static bool read_move(struct dump_reader *reader, uint64_t time, struct cursor *fields)
{
	cursor_skip(fields, 16); /* pid, tid, vma */
	uint64_t old_start = cursor_u64(fields);
	uint64_t new_start = cursor_u64(fields);
	uint64_t size = cursor_u64(fields);
	uint64_t id = map_get(&reader->name_ids, cursor_u64(fields));
	if (fields->failed)
		return false;

	place_code(reader->dump, time, old_start, size, NULL);
	place_code(reader->dump, time, new_start, size,
		   id ? interner_string(&reader->dump->names, (uint32_t)id - 1) : NULL);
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
	if (size < RECORD_HEADER_SIZE || (kind == KIND_LOAD && !read_load(reader, time, &record)) ||
	    (kind == KIND_MOVE && !read_move(reader, time, &record)))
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
	map_deinit(&reader->name_ids);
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
	free(dump);
}

bool jitdump_uses_tsc(const struct jitdump *dump)
{
	return dump->uses_tsc;
}

struct jit_code jitdump_find(const struct jitdump *dump, uint64_t runtime_addr, uint64_t time)
{
	return code_history_find(&dump->history, runtime_addr, time);
}
