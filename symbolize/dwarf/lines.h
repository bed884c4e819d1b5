/* The line table of one unit. */
#pragma once

#include "base/interner.h"
#include "symbolize/dwarf/die.h"
#include "symbolize/dwarf/line_checksums.h"
#include "symbolize/dwarf/range_map.h"
#include "symbolize/dwarf/sections.h"

struct line_row {
	uint64_t elf_vaddr;
	uint32_t file;
	uint32_t line;
};

/* A zeroed one is empty. */
struct lines {
	string_list files;
	struct cursor header; /* from its version on */
	bool has_64_bit_offsets;
	ARRAY(struct line_row) rows;
	ARRAY(size_t) sequence_ends; /* a sequence is a run of rows with rising addresses */
	struct range_map sequences;
};

/* File names are kept in `paths`. A failure leaves the table empty, as does a unit without one. */
bool lines_init(struct lines *lines, Dwarf_Die unit, const struct section_set *sections,
		const struct range_map *code, struct interner *paths, struct error *err);
void lines_deinit(struct lines *lines);

/* Both return NULL when there is none. */
const struct line_row *lines_find(const struct lines *lines, uint64_t elf_vaddr);
const char *lines_file(const struct lines *lines, uint64_t number);
/* Of a path that lines_file has given. */
struct source_checksum lines_checksum(const struct lines *lines, const char *file);
