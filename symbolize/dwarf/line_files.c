#include "symbolize/dwarf/line_files.h"

#include <limits.h>

#include "base/buffer.h"
#include "base/str.h"
#include "symbolize/dwarf/libdw_handle.h"

/* Android's NDK also compiles on Windows. */
static bool is_absolute(const char *path)
{
	return path[0] == '/' || path[0] == '\\' ||
	       (path[0] && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

/* `path` is empty or ends in a slash. False if its last part is not a plain folder. */
static bool remove_last_folder(struct buffer *path)
{
	if (path->size < 2)
		return false;

	const char *slash = memrchr(path->data, '/', path->size - 1);
	const char *last = slash ? slash + 1 : path->data;
	size_t kept = (size_t)(last - path->data);
	last = buffer_text(path) + kept;
	if (str_equal(last, "../") || strpbrk(last, "\\:"))
		return false;
	path->size = kept;
	return true;
}

/* Resolves "." and "..", so that a header has one name in all the units that include it. */
static void append_parts(struct buffer *path, const char *parts)
{
	if (*parts == '/' && !path->size)
		buffer_putc(path, '/');
	while (*parts) {
		size_t length = strcspn(parts, "/");
		bool is_dots = length <= 2 && strspn(parts, ".") == length;
		if (!is_dots || (length == 2 && !remove_last_folder(path))) {
			buffer_append(path, parts, length);
			buffer_putc(path, '/');
		}
		parts += length + (parts[length] == '/');
	}
}

/* DWARF 5 lists the compilation folder, so libdw has put it before the files in it. */
static bool is_joined(const struct line_header *header, const char *name)
{
	const char *folder = header->compilation_folder;
	return !folder || strnlen(folder, PATH_MAX) == PATH_MAX || is_absolute(name) ||
	       (header->version >= 5 && str_starts_with(name, folder) &&
		name[strlen(folder)] == '/');
}

const char *line_files_path(const struct line_header *header, const char *name)
{
	if (!name || strnlen(name, PATH_MAX) == PATH_MAX)
		return NULL;

	AUTO_BUFFER struct buffer path = { 0 };
	if (!is_joined(header, name))
		append_parts(&path, header->compilation_folder);
	append_parts(&path, name);
	if (path.size < 2)
		return NULL;
	return interner_string(header->paths,
			       interner_add(header->paths, path.data, path.size - 1));
}

/* Before version 0.192, libdw decodes and sorts all rows to list the files. This table has none. */
static struct buffer table_without_rows(const struct line_header *header)
{
	enum { ADDRESS_SIZE_AT = 2 };
	struct buffer table = { 0 };
	uint64_t size = header->bytes.size;
	uint64_t wide = load_u64(&size, header->sections->swap);
	uint32_t narrow =
		load_u32(&(uint32_t){ header->has_64_bit_offsets ? UINT32_MAX : (uint32_t)size },
			 header->sections->swap);

	buffer_append(&table, &narrow, sizeof(narrow));
	if (header->has_64_bit_offsets)
		buffer_append(&table, &wide, sizeof(wide));
	buffer_append(&table, header->bytes.data, size);
	/* libdw insists that the size of an address is that of the handle. */
	if (header->version >= 5)
		table.data[table.size - size + ADDRESS_SIZE_AT] = sizeof(Elf64_Addr);
	memset(buffer_reserve(&table, SECTION_PADDING), 0, SECTION_PADDING);
	return table;
}

static bool list_files(const struct line_header *header, Dwarf *dwarf, string_list *files,
		       struct error *err)
{
	Dwarf_Off next;
	Dwarf_CU *unit = NULL;
	Dwarf_Files *listed;
	size_t count;
	if (dwarf_next_lines(dwarf, 0, &next, &unit, &listed, &count, NULL, NULL) != 0)
		return error_set(err, ERROR_CORRUPT, "%s", dwarf_errmsg(-1));

	for (size_t i = 0; i < count; i++) {
		bool is_used = i > 0 || header->version >= 5;
		const char *name = is_used ? dwarf_filesrc(listed, i, NULL, NULL) : NULL;
		array_push(files, line_files_path(header, name));
	}
	return true;
}

bool line_files_read(const struct line_header *header, string_list *files, struct error *err)
{
	AUTO_BUFFER struct buffer table = table_without_rows(header);
	const struct section_set *all = header->sections;
	struct section_set shown = {
		.of[SECTION_LINE] = { (const uint8_t *)table.data, table.size },
		.of[SECTION_LINE_STR] = all->of[SECTION_LINE_STR],
		.of[SECTION_STR] = all->of[SECTION_STR],
		.swap = all->swap,
	};

	struct libdw_handle handle;
	if (!libdw_handle_init(&handle, &shown, err))
		return false;
	bool ok = list_files(header, handle.dwarf, files, err);
	libdw_handle_deinit(&handle);
	return ok;
}
