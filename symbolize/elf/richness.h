/* How much a file has to offer, judged from its section headers alone. */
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

struct richness {
	int level;
	uint64_t amount; /* decides within a level */
};

/* A NULL file has nothing. */
struct richness symbol_richness(const struct elf_file *file);
struct richness dwarf_richness(const struct elf_file *file);

static inline bool is_richer(struct richness a, struct richness b)
{
	return a.level != b.level ? a.level > b.level : a.amount > b.amount;
}
