/*
 * Android's bytecode files: standard dex, and the compact dex that ART writes into a vdex.
 * Offsets count from the file's header, with two exceptions. From version 041 on, they count from
 * the first of several joined files. In compact dex, those of strings, class data and code count
 * from a data section that the files of a vdex share.
 */
#include <inttypes.h>

#include "base/cursor.h"
#include "base/map.h"
#include "base/numbers.h"
#include "base/text/utf8.h"
#include "symbolize/elf/zip_entry.h"
#include "symbolize/runtime/runtime.h"

enum { MAGIC_SIZE = 8, LITTLE_ENDIAN_TAG = 0x12345678, JOINED_HEADER_SIZE = 0x78 };
enum { STRING_ID_SIZE = 4, TYPE_ID_SIZE = 4, METHOD_ID_SIZE = 8, CLASS_DEF_SIZE = 32 };
enum { METHOD_NAME_AT = 4, CLASS_DATA_AT = 24 };
/* A compact code item packs its length, in 16-bit units, above five flags. */
enum { COMPACT_LENGTH_SHIFT = 5, COMPACT_HAS_LONG_LENGTH = 1 << 4 };

/*
 * Classes can share their data and methods their names, so a small file could ask for endless work.
 * Each byte that is read or named is one unit. Real files need up to two for each of their own.
 */
enum { WORK_PER_BYTE = 32, SPARE_WORK = 1 << 20 };

struct dex_table {
	const uint8_t *items;
	uint32_t count;
};

struct dex_file {
	struct dex_table strings;
	struct dex_table types;
	struct dex_table methods;
	struct dex_table classes;
	uint64_t data_start; /* in the container */
	bool is_compact;
};

struct dex_reader {
	struct cursor container;
	struct dex_file file;
	struct symtab *symbols;
	struct buffer name;
	uint64_t work_left;
};

static struct cursor container_at(const struct dex_reader *reader, uint64_t offset)
{
	struct cursor c = reader->container;
	cursor_seek(&c, offset);
	return c;
}

static bool spend(struct dex_reader *reader, uint64_t work)
{
	reader->work_left = saturating_sub(reader->work_left, work);
	return reader->work_left > 0;
}

static bool check_magic(const uint8_t *magic, bool *is_compact, struct error *err)
{
	*is_compact = magic && memcmp(magic, "cdex", 4) == 0;
	if (!*is_compact && (!magic || memcmp(magic, "dex\n", 4) != 0))
		return error_set(err, ERROR_CORRUPT, "no dex file starts there");

	const uint8_t *version = magic + 4;
	bool is_known = *is_compact ?
				memcmp(version, "001", 4) == 0 :
				memcmp(version, "035", 4) >= 0 && memcmp(version, "041", 4) <= 0;
	return is_known || error_set(err, ERROR_UNSUPPORTED, "unknown dex version");
}

static struct dex_table read_table(struct cursor *header, uint64_t base, size_t item_size)
{
	struct cursor items = *header;
	uint32_t count = cursor_u32(header);
	cursor_seek(&items, base + cursor_u32(header));
	const uint8_t *first = cursor_items(&items, count, item_size);
	header->failed |= items.failed;
	return (struct dex_table){ first, count };
}

/* The distance back to the first of the joined files. */
static uint32_t joined_offset(struct cursor header, uint64_t start)
{
	cursor_seek(&header, start + JOINED_HEADER_SIZE - 4);
	return cursor_u32(&header);
}

static bool read_header(struct dex_reader *reader, uint64_t start, struct error *err)
{
	struct dex_file *file = &reader->file;
	struct cursor header = container_at(reader, start);
	if (!check_magic(cursor_bytes(&header, MAGIC_SIZE), &file->is_compact, err))
		return false;

	cursor_skip(&header, 28); /* checksum, signature, file size */
	bool is_joined = cursor_u32(&header) >= JOINED_HEADER_SIZE && !file->is_compact;
	uint32_t endian_tag = cursor_u32(&header);
	uint64_t base = start - (is_joined ? joined_offset(header, start) : 0);
	cursor_skip(&header, 12); /* link data, map */
	file->strings = read_table(&header, base, STRING_ID_SIZE);
	file->types = read_table(&header, base, TYPE_ID_SIZE);
	cursor_skip(&header, 16); /* prototypes, fields */
	file->methods = read_table(&header, base, METHOD_ID_SIZE);
	file->classes = read_table(&header, base, CLASS_DEF_SIZE);
	cursor_skip(&header, 4); /* data size */
	uint32_t data_offset = cursor_u32(&header);
	file->data_start = file->is_compact ? start + data_offset : base;

	if (header.failed || base > start || endian_tag != LITTLE_ENDIAN_TAG)
		return error_set(err, ERROR_CORRUPT, "the header is damaged or the file cut short");
	return true;
}

static uint32_t table_u32(struct dex_table table, size_t at)
{
	return load_u32(table.items + at, HOST_IS_BIG_ENDIAN);
}

/* NULL if it is not there. */
static const char *string_at(const struct dex_reader *reader, uint64_t index)
{
	const struct dex_file *file = &reader->file;
	if (index >= file->strings.count)
		return NULL;

	uint32_t offset = table_u32(file->strings, index * STRING_ID_SIZE);
	struct cursor c = container_at(reader, file->data_start + offset);
	cursor_varint(&c); /* the length in UTF-16 */
	c = cursor_take(&c, MIN(cursor_left(&c), RUNTIME_MAX_NAME));
	const char *text = cursor_string(&c);
	return c.failed ? NULL : text;
}

static bool is_surrogate_pair(const uint8_t *at)
{
	return at[0] == 0xed && (at[1] & 0xf0) == 0xa0 && at[2] && at[3] == 0xed &&
	       (at[4] & 0xf0) == 0xb0 && at[5];
}

/* Dex stores a character above U+FFFF as two UTF-16 surrogates of three bytes each. */
static void append_as_utf8(struct buffer *name, const char *text)
{
	for (const char *special; (special = strchr(text, 0xed));) {
		const uint8_t *at = (const uint8_t *)special;
		bool is_pair = is_surrogate_pair(at);
		buffer_append(name, text, (size_t)(special - text) + !is_pair);
		text = special + (is_pair ? 6 : 1);
		if (!is_pair)
			continue;
		unsigned point = 0x10000 + ((at[1] & 0x0fU) << 16 | (at[2] & 0x3fU) << 10 |
					    (at[4] & 0x0fU) << 6 | (at[5] & 0x3fU));
		utf8_append_code(name, point);
	}
	buffer_puts(name, text);
}

/* Leaves "package.Class.method" in reader->name. The class is stored as "Lpackage/Class;". */
static bool name_method(struct dex_reader *reader, uint64_t index)
{
	const struct dex_file *file = &reader->file;
	if (index >= file->methods.count)
		return false;
	uint16_t type = load_u16(file->methods.items + index * METHOD_ID_SIZE, HOST_IS_BIG_ENDIAN);
	if (type >= file->types.count)
		return false;

	const char *owner = string_at(reader, table_u32(file->types, type * TYPE_ID_SIZE));
	const char *method = string_at(
		reader, table_u32(file->methods, index * METHOD_ID_SIZE + METHOD_NAME_AT));
	if (!owner || !method || owner[0] != 'L' || owner[strlen(owner) - 1] != ';')
		return false;

	struct buffer *name = &reader->name;
	name->size = 0;
	append_as_utf8(name, owner + 1);
	for (size_t i = 0; i < name->size; i++)
		if (name->data[i] == '/' || name->data[i] == ';')
			name->data[i] = '.';
	append_as_utf8(name, method);
	return true;
}

/* Steps from the start of a code item to its instructions, and returns how many units they fill. */
static uint64_t code_units(const struct dex_reader *reader, struct cursor *code)
{
	if (!reader->file.is_compact) {
		cursor_skip(code, 12); /* register and handler counts, debug info */
		return cursor_u32(code);
	}

	/* The high bits of a long length are stored just before the item. */
	struct cursor extra = container_at(reader, code->pos - 4);
	cursor_skip(code, 2); /* register and handler counts */
	uint16_t packed = cursor_u16(code);
	uint64_t units = packed >> COMPACT_LENGTH_SHIFT;
	if (packed & COMPACT_HAS_LONG_LENGTH) {
		units += (uint64_t)cursor_u16(&extra) << 16;
		units += cursor_u16(&extra);
		code->failed |= extra.failed;
	}
	return units;
}

static bool add_method(struct dex_reader *reader, uint64_t index, uint64_t code_offset)
{
	struct cursor code =
		container_at(reader, saturating_add(reader->file.data_start, code_offset));
	uint64_t size = 2 * code_units(reader, &code);
	if (code.failed || size > MIN(cursor_left(&code), UINT32_MAX) ||
	    !name_method(reader, index) || !spend(reader, reader->name.size))
		return false;

	if (size) {
		const char *name =
			symtab_keep_name(reader->symbols, reader->name.data, reader->name.size);
		symtab_add(
			reader->symbols,
			(struct symbol){ .start = code.pos, .name = name, .size = (uint32_t)size });
	}
	return true;
}

static bool add_methods(struct dex_reader *reader, struct cursor *data, uint64_t count)
{
	uint64_t index = 0;
	for (uint64_t i = 0; i < count; i++) {
		index = saturating_add(index, cursor_varint(data));
		cursor_varint(data); /* access flags */
		uint64_t code_offset = cursor_varint(data);
		/* Abstract and native methods have no code. */
		if (data->failed || (code_offset && !add_method(reader, index, code_offset)))
			return false;
	}
	return true;
}

static bool add_class(struct dex_reader *reader, size_t index)
{
	uint32_t offset = table_u32(reader->file.classes, index * CLASS_DEF_SIZE + CLASS_DATA_AT);
	if (!offset)
		return spend(reader, CLASS_DEF_SIZE);

	struct cursor data = container_at(reader, reader->file.data_start + offset);
	size_t start = data.pos;
	uint64_t static_fields = cursor_varint(&data);
	uint64_t fields = saturating_add(static_fields, cursor_varint(&data));
	uint64_t direct_methods = cursor_varint(&data);
	uint64_t virtual_methods = cursor_varint(&data);
	for (uint64_t i = 0; i < fields && !data.failed; i++) {
		cursor_varint(&data); /* index */
		cursor_varint(&data); /* access flags */
	}
	return !data.failed && add_methods(reader, &data, direct_methods) &&
	       add_methods(reader, &data, virtual_methods) &&
	       spend(reader, CLASS_DEF_SIZE + data.pos - start);
}

static bool add_file(struct dex_reader *reader, uint64_t start, struct error *err)
{
	if (!read_header(reader, start, err))
		return false;
	for (size_t i = 0; i < reader->file.classes.count; i++) {
		if (add_class(reader, i))
			continue;
		if (!reader->work_left)
			return error_set(err, ERROR_CORRUPT,
					 "it lists far more than its size can hold");
		return error_set(err, ERROR_CORRUPT, "class %zu is damaged", i);
	}
	return true;
}

struct symtab *dex_parse(const void *bytes, size_t size, const uint64_t *dex_offsets, size_t count,
			 struct error *err)
{
	struct dex_reader reader = { .container = cursor_little_endian(bytes, size),
				     .symbols = symtab_create(),
				     .work_left = (uint64_t)size * WORK_PER_BYTE + SPARE_WORK };
	struct map seen = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		if (!(*map_at(&seen, dex_offsets[i]))++ && !add_file(&reader, dex_offsets[i], err))
			ok = error_wrap(err, "dex at offset 0x%" PRIx64, dex_offsets[i]);
	map_deinit(&seen);
	buffer_deinit(&reader.name);
	if (!ok) {
		symtab_destroy(reader.symbols);
		return NULL;
	}
	symtab_freeze(reader.symbols, SYMTAB_NEAREST);
	return reader.symbols;
}

struct symtab *dex_read_symbols(const char *path, const uint64_t *dex_offsets, size_t count,
				struct error *err)
{
	struct file_image image;
	if (!zip_entry_or_file_open(&image, path, err))
		return NULL;

	struct symtab *symbols = dex_parse(image.bytes, image.size, dex_offsets, count, err);
	file_image_deinit(&image);
	return symbols;
}
