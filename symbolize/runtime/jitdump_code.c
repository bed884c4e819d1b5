#include "symbolize/runtime/jitdump_code.h"

#include <elf.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/numbers.h"
#include "symbolize/runtime/jitdump_format.h"

enum { RECORD_SIZE_MAX = 64 << 20 };

struct dump_source {
	int fd; /* or negative for one in memory */
	struct cursor memory;
	bool swap;
	uint64_t line_shift; /* what the runtime has added to the addresses of its lines */
};

/* Replaces what the buffer holds. */
static bool read_bytes(const struct dump_source *source, uint64_t offset, size_t size,
		       struct buffer *into, struct error *err)
{
	struct cursor memory = source->memory;

	into->size = 0;
	if (source->fd >= 0) {
		ssize_t got =
			file_read_at(source->fd, buffer_reserve(into, size), size, offset, err);
		if (got < 0)
			return false;
		into->size = (size_t)got;
	} else {
		cursor_seek(&memory, offset);
		if (cursor_left(&memory) >= size)
			buffer_append(into, cursor_bytes(&memory, size), size);
	}
	return into->size == size || error_set(err, ERROR_CORRUPT, "the jitdump is cut short");
}

static struct cursor cursor_of(const struct dump_source *source, const struct buffer *bytes)
{
	return cursor_over(bytes->data, bytes->size, source->swap);
}

static enum arch arch_of_machine(uint32_t machine)
{
	return machine == EM_X86_64  ? ARCH_X86_64 :
	       machine == EM_386     ? ARCH_I386 :
	       machine == EM_AARCH64 ? ARCH_ARM64 :
	       machine == EM_ARM     ? ARCH_ARM :
				       ARCH_UNKNOWN;
}

/* Reads records from the offset up to the next load. */
static bool read_records(struct jit_function *function, struct dump_source *source, uint64_t offset,
			 struct error *err)
{
	AUTO_BUFFER struct buffer head = { 0 };

	if (!read_bytes(source, 0, JITDUMP_HEADER_SIZE, &head, err))
		return false;
	source->swap = load_u32(head.data, false) != JITDUMP_MAGIC;
	function->arch = arch_of_machine(load_u32(head.data + 12, source->swap));
	/* V8, which signs the header's padding, allows for the ELF header that `perf inject` adds.
	 */
	if (load_u32(head.data + 16, source->swap) == 0xdeadbeef)
		source->line_shift = sizeof(Elf64_Ehdr);

	while (read_bytes(source, offset, JITDUMP_RECORD_HEADER_SIZE, &head, err)) {
		uint32_t kind = load_u32(head.data, source->swap);
		uint32_t size = load_u32(head.data + 4, source->swap);

		if (size < JITDUMP_RECORD_HEADER_SIZE || size > RECORD_SIZE_MAX)
			return error_set(err, ERROR_CORRUPT,
					 "a record is damaged, or over the limit of %d MiB",
					 RECORD_SIZE_MAX >> 20);
		if (kind == JITDUMP_LOAD)
			return read_bytes(source, offset, size, &function->load_record, err);
		if (kind == JITDUMP_LINES &&
		    !read_bytes(source, offset, size, &function->line_record, err))
			return false;
		offset += size;
	}
	return false;
}

static void parse_lines(struct jit_function *function, struct cursor fields, uint64_t start,
			uint64_t shift)
{

	const char *file = NULL;

	cursor_skip(&fields, JITDUMP_RECORD_HEADER_SIZE);
	if (cursor_u64(&fields) != start)
		return;
	for (uint64_t count = cursor_u64(&fields); count; count--) {
		uint64_t offset = saturating_sub(cursor_u64(&fields) - start, shift);
		uint32_t line = cursor_u32(&fields);
		cursor_skip(&fields, 4); /* the column */
		const char *name = cursor_string(&fields);

		/* V8 sometimes writes freed memory as the name, which puts all that follows out of
		 * step. */
		if (fields.failed || offset > function->size ||
		    (function->lines.count && offset < array_last(&function->lines)->offset)) {
			function->lines.count = 0;
			return;
		}
		file = strcmp(name, "\xff") == 0 ? file : name; /* which says "the same" */
		array_push(&function->lines,
			   (struct jit_line){ .offset = offset, .file = file, .line = line });
	}
}

static bool read_function(struct jit_function *function, struct dump_source source, uint64_t record,
			  struct error *err)
{
	if (!read_records(function, &source, record, err))
		return false;

	struct cursor fields = cursor_of(&source, &function->load_record);
	cursor_skip(&fields, 8); /* the kind and the size */
	function->loaded_at = cursor_u64(&fields);
	cursor_skip(&fields, 16); /* pid, tid, vma */
	uint64_t start = cursor_u64(&fields);
	function->size = cursor_u64(&fields);
	cursor_skip(&fields, 8); /* the index */
	cursor_string(&fields);
	function->bytes = cursor_bytes(&fields, function->size);
	parse_lines(function, cursor_of(&source, &function->line_record), start, source.line_shift);
	return !fields.failed || error_set(err, ERROR_CORRUPT, "its record lacks the code");
}

bool jit_function_read(struct jit_function *function, const char *path, uint64_t record,
		       struct error *err)
{
	AUTO_CLOSE int fd = file_open_regular(path, err);

	*function = (struct jit_function){ 0 };
	return fd >= 0 && read_function(function, (struct dump_source){ .fd = fd }, record, err);
}

bool jit_function_parse(struct jit_function *function, const void *dump, size_t size,
			uint64_t record, struct error *err)
{
	struct dump_source source = { .fd = -1, .memory = cursor_over(dump, size, false) };

	*function = (struct jit_function){ 0 };
	return read_function(function, source, record, err);
}

void jit_function_deinit(struct jit_function *function)
{
	array_free(&function->lines);
	buffer_deinit(&function->load_record);
	buffer_deinit(&function->line_record);
}

const struct jit_line *jit_function_line(const struct jit_function *function, uint64_t offset)
{
	const struct jit_line *line = function->lines.items;

	if (!function->lines.count || offset < line->offset)
		return NULL;
	for (size_t span = function->lines.count; span > 1; span -= span / 2)
		line += line[span / 2].offset <= offset ? span / 2 : 0;
	return line;
}
