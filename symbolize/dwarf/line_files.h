/* The source files that a unit's line table names. */
#pragma once

#include "base/interner.h"
#include "symbolize/dwarf/sections.h"

/* The header of a line table, from its version on, and what is needed to read it. */
struct line_header {
	const struct section_set *sections;
	struct section_bytes bytes;
	uint16_t version;
	bool has_64_bit_offsets;
	const char *compilation_folder; /* may be NULL */
	struct interner *paths;		/* keeps the results */
};

/* Appends the paths by file number, NULL for an unused one. */
bool line_files_read(const struct line_header *header, string_list *files, struct error *err);
/* The name joined with the compilation folder, without "." and "..". NULL if it is no path. */
const char *line_files_path(const struct line_header *header, const char *name);
