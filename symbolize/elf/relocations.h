/* What the dynamic linker would store in a file's data. */
#pragma once

#include "symbolize/elf/elf_file.h"

enum relocation_kind {
	RELOCATION_OTHER,
	RELOCATION_SYMBOL,   /* the address of a symbol */
	RELOCATION_RELATIVE, /* the addend, as an address in this file */
	RELOCATION_INDIRECT, /* what the IFUNC resolver at the addend returns */
};

struct relocation {
	enum relocation_kind kind;
	uint64_t slot; /* the ELF address that is written */
	uint32_t symbol;
	uint64_t addend; /* 0 in a table that leaves it in the slot */
};

/* Returns false to leave out the rest of the table. */
typedef bool relocation_visitor(void *context, const struct relocation *relocation);

/*
 * Walks each table from its end: linkers put the relative entries, which may be millions, first.
 * What cannot be read is left out.
 */
void relocations_visit(const struct elf_file *file, relocation_visitor *visit, void *context);

/* The pointer-sized word that the file holds at an address, or 0. */
uint64_t relocations_stored_pointer(const struct elf_file *file, uint64_t elf_vaddr);
/* The same after relocation, for a pointer into the file itself. */
uint64_t relocations_loaded_pointer(const struct elf_file *file, uint64_t elf_vaddr);
