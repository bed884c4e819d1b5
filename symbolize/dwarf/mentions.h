/* A quick test of whether a file's DWARF could name a function, without reading any unit. */
#pragma once

#include "symbolize/dwarf/sections.h"

/* A zeroed one mentions nothing. */
struct dwarf_mentions {
	struct sections sections;
	bool is_incomplete; /* some names are not in .debug_str */
};

/* The file may be NULL, and must outlive the result. */
void dwarf_mentions_init(struct dwarf_mentions *mentions, const struct elf_file *file);
void dwarf_mentions_deinit(struct dwarf_mentions *mentions);

/* False only if no function's name holds the word. */
bool dwarf_may_mention(const struct dwarf_mentions *mentions, const char *word);
