/* The DWARF sections of a file that lookups need, decompressed. */
#pragma once

#include "base/cursor.h"
#include "symbolize/elf/elf_file.h"

enum dwarf_section {
	SECTION_INFO,
	SECTION_TYPES,
	SECTION_ABBREV,
	SECTION_STR,
	SECTION_STR_OFFSETS,
	SECTION_ADDR,
	SECTION_ARANGES,
	SECTION_RANGES,
	SECTION_RNGLISTS,
	SECTION_LINE,
	SECTION_LINE_STR,
	SECTION_CU_INDEX,
	SECTION_FRAME, /* only for sections_init_one */
	DWARF_SECTION_COUNT,
};

/* Older libdw reads a few bytes past a damaged section, and a string up to the next NUL. */
enum { SECTION_PADDING = 16 };

struct section_bytes {
	const uint8_t *data;
	size_t size;
};

/* Borrows everything, so a copy can be edited to show other bytes. An absent section is empty. */
struct section_set {
	struct section_bytes of[DWARF_SECTION_COUNT];
	bool swap;
};

/* A zeroed one is empty. */
struct sections {
	struct section_set set;
	uint8_t *copies[DWARF_SECTION_COUNT];
};

enum section_flavor { SECTIONS_PLAIN, SECTIONS_SPLIT /* those whose names end in .dwo */ };

/* The file must outlive the result. On failure nothing is held. */
bool sections_init(struct sections *sections, const struct elf_file *file,
		   enum section_flavor flavor, struct error *err);
/* The same for one section alone, of which no more than `limit` bytes are unpacked. */
bool sections_init_one(struct sections *sections, const struct elf_file *file,
		       enum dwarf_section kind, uint64_t limit, struct error *err);
void sections_deinit(struct sections *sections);

/* Such as ".debug_info". */
const char *section_name(enum dwarf_section kind);
/* Has failed if the offset is past the end. */
struct cursor section_at(const struct section_set *set, enum dwarf_section kind, uint64_t offset);
