/* How complete a file's symbols and DWARF are, judged from its section headers alone. */
#pragma once

#include "symbolize/elf/elf_file.h"

enum symbol_level {
	SYMBOLS_NONE,
	SYMBOLS_DAMAGED,  /* chosen only so that reading them says what is wrong */
	SYMBOLS_EXPORTED, /* .dynsym, or a .symtab that is no larger */
	SYMBOLS_MINI,	  /* MiniDebugInfo, or Go's function table */
	SYMBOLS_FULL,
};

enum dwarf_level {
	DWARF_NONE,
	DWARF_FRAMES, /* .debug_frame, and no more */
	DWARF_FULL,
	DWARF_SHARED, /* a dwz file, which belongs to no code of its own */
};

struct quality {
	int level;
	uint64_t amount; /* the size of the table, which breaks ties within a level */
};

/* A NULL file has nothing. */
struct quality symbol_quality(const struct elf_file *file);
struct quality dwarf_quality(const struct elf_file *file);

static inline bool quality_is_higher(struct quality a, struct quality b)
{
	return a.level != b.level ? a.level > b.level : a.amount > b.amount;
}
