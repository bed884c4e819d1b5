/* libelf could decompress too, but it sets no limit, and knows zstd only from version 0.189 on. */
#include "symbolize/dwarf/sections.h"

#include <errno.h>
#include <libdeflate.h>
#include <zstd.h>

#include "base/array.h"
#include "base/numbers.h"
#include "base/shortage.h"
#include "base/str.h"

enum compression { STORED = 0, ZLIB = 1, ZSTD = 2 }; /* ELFCOMPRESS_* */

/* Real DWARF shrinks to a fifth or so. */
enum { MAX_GROWTH = 64, SPARE_GROWTH = 16 << 20 };

static const char *const names[DWARF_SECTION_COUNT] = {
	[SECTION_INFO] = ".debug_info",
	[SECTION_TYPES] = ".debug_types",
	[SECTION_ABBREV] = ".debug_abbrev",
	[SECTION_STR] = ".debug_str",
	[SECTION_STR_OFFSETS] = ".debug_str_offsets",
	[SECTION_ADDR] = ".debug_addr",
	[SECTION_ARANGES] = ".debug_aranges",
	[SECTION_RANGES] = ".debug_ranges",
	[SECTION_RNGLISTS] = ".debug_rnglists",
	[SECTION_LINE] = ".debug_line",
	[SECTION_LINE_STR] = ".debug_line_str",
	[SECTION_CU_INDEX] = ".debug_cu_index",
	[SECTION_FRAME] = ".debug_frame",
};

struct section_part {
	struct cursor stored;
	uint32_t compression;
	uint64_t size;
};

typedef ARRAY(struct section_part) part_list;

const char *section_name(enum dwarf_section kind)
{
	return names[kind];
}

struct cursor section_at(const struct section_set *set, enum dwarf_section kind, uint64_t offset)
{
	struct cursor c = cursor_over(set->of[kind].data, set->of[kind].size, set->swap);
	cursor_seek(&c, offset);
	return c;
}

static bool has_kind(const char *name, enum dwarf_section kind, enum section_flavor flavor)
{
	const char *stem = names[kind] + 1;
	if (*name++ != '.')
		return false;
	name += *name == 'z';
	return str_starts_with(name, stem) &&
	       str_equal(name + strlen(stem),
			 flavor == SECTIONS_SPLIT && kind != SECTION_CU_INDEX ? ".dwo" : "");
}

static struct section_part part_of(const struct elf_section *section, const struct elf_file *file)
{
	bool is_32_bit = elf_file_header(file)->e_ident[EI_CLASS] == ELFCLASS32;
	struct section_part part = { cursor_over(section->bytes, section->size,
						 elf_file_is_swapped(file)),
				     STORED, section->size };
	struct cursor *c = &part.stored;

	if (section->flags & SHF_COMPRESSED) {
		part.compression = cursor_u32(c);
		cursor_skip(c, is_32_bit ? 0 : 4);
		part.size = is_32_bit ? cursor_u32(c) : cursor_u64(c);
		cursor_skip(c, is_32_bit ? 4 : 8); /* alignment */
		c->failed |= part.compression == STORED;
	} else if (section->name[1] == 'z') {
		part.compression = ZLIB;
		cursor_skip(c, strlen("ZLIB"));
		c->swap = !HOST_IS_BIG_ENDIAN;
		part.size = cursor_u64(c);
	}
	return part;
}

/* libdeflate takes a third of zlib's time, which is most of the time to open libc's DWARF. */
static bool inflate_exactly(uint8_t *into, size_t size, const uint8_t *packed, size_t packed_size)
{
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();

	if (!inflater)
		mem_exhausted();

	enum libdeflate_result result =
		libdeflate_zlib_decompress(inflater, packed, packed_size, into, size, NULL);
	libdeflate_free_decompressor(inflater);
	return result == LIBDEFLATE_SUCCESS;
}

static bool unpack(const struct section_part *part, uint8_t *into, struct error *err)
{
	const uint8_t *bytes = part->stored.data + part->stored.pos;
	size_t size = cursor_left(&part->stored);

	bool ok = !part->stored.failed;

	if (ok && part->compression == STORED)
		memcpy(into, bytes, size);
	else if (ok && part->compression == ZLIB)
		ok = inflate_exactly(into, part->size, bytes, size);
	else if (ok && part->compression == ZSTD)
		ok = ZSTD_decompress(into, part->size, bytes, size) == part->size;
	else if (ok)
		return error_set(err, ERROR_UNSUPPORTED, "unknown compression %u",
				 part->compression);
	return ok || error_set(err, ERROR_CORRUPT, "the compressed data is damaged");
}

static bool is_usable_in_place(const struct section_part *part, const struct elf_file *file)
{
	size_t file_size;
	const uint8_t *file_bytes = elf_file_bytes(file, &file_size);
	const uint8_t *end = part->stored.data + part->stored.size;
	size_t after = (size_t)(file_bytes + file_size - end);

	return part->compression == STORED && !part->stored.failed && after > SECTION_PADDING &&
	       memchr(end + SECTION_PADDING, '\0', after - SECTION_PADDING);
}

static bool join_parts(struct sections *sections, enum dwarf_section kind, const part_list *parts,
		       uint64_t *budget, struct error *err)
{
	uint64_t size = 0;
	array_for_each (part, parts)
		size = saturating_add(size, part->size);
	if (size > *budget)
		return error_set(err, ERROR_CORRUPT, "it claims over %d times the size of its file",
				 MAX_GROWTH);
	*budget -= size;

	/* Not mem_alloc: the size comes from the file, and must not end the process. */
	uint8_t *next = sections->copies[kind] = calloc(size + SECTION_PADDING, 1);
	if (!next) {
		shortage_note(ENOMEM, names[kind]);
		return error_set(err, ERROR_UNSUPPORTED, "too large for the memory that is left");
	}
	sections->set.of[kind] = (struct section_bytes){ next, size };
	array_for_each (part, parts) {
		if (!unpack(part, next, err))
			return false;
		next += part->size;
	}
	return true;
}

/* A .dwo file has a section for each type unit, all under one name. */
static bool load(struct sections *sections, const struct elf_file *file, enum dwarf_section kind,
		 enum section_flavor flavor, uint64_t *budget, struct error *err)
{
	size_t count;
	const struct elf_section *all = elf_file_sections(file, &count);
	part_list parts = { 0 };
	for (size_t i = 0; i < count; i++)
		if (all[i].bytes && has_kind(all[i].name, kind, flavor))
			array_push(&parts, part_of(&all[i], file));

	bool ok = true;
	if (parts.count == 1 && is_usable_in_place(parts.items, file))
		sections->set.of[kind] =
			(struct section_bytes){ parts.items->stored.data, parts.items->size };
	else if (parts.count)
		ok = join_parts(sections, kind, &parts, budget, err) ||
		     error_wrap(err, "%s", names[kind]);
	array_free(&parts);
	return ok;
}

/* How many bytes may be unpacked from the file. */
static uint64_t unpack_budget(const struct elf_file *file)
{
	size_t file_size;
	elf_file_bytes(file, &file_size);
	return (uint64_t)file_size * MAX_GROWTH + SPARE_GROWTH;
}

bool sections_init(struct sections *sections, const struct elf_file *file,
		   enum section_flavor flavor, struct error *err)
{
	*sections = (struct sections){ .set.swap = elf_file_is_swapped(file) };
	uint64_t budget = unpack_budget(file);

	for (enum dwarf_section kind = 0; kind < DWARF_SECTION_COUNT; kind++) {
		if (kind != SECTION_FRAME && !load(sections, file, kind, flavor, &budget, err)) {
			sections_deinit(sections);
			return false;
		}
	}
	elf_file_release_pages(file); /* those that were unpacked are not read again */
	return true;
}

bool sections_init_one(struct sections *sections, const struct elf_file *file,
		       enum dwarf_section kind, uint64_t limit, struct error *err)
{
	*sections = (struct sections){ .set.swap = elf_file_is_swapped(file) };
	uint64_t budget = MIN(unpack_budget(file), limit);

	if (load(sections, file, kind, SECTIONS_PLAIN, &budget, err))
		return true;
	sections_deinit(sections);
	return false;
}

void sections_deinit(struct sections *sections)
{
	for (enum dwarf_section kind = 0; kind < DWARF_SECTION_COUNT; kind++)
		free(sections->copies[kind]);
	*sections = (struct sections){ 0 };
}
