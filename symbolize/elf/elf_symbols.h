/* Which of an ELF file's symbols name code, and how they rank. */
#pragma once

#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

/* Neither table is frozen. Names borrow from the file, or belong to `code`. */
struct symbol_sink {
	struct symtab *code;
	struct symtab *ifuncs; /* gets the indirect functions once more; may be NULL */
};

/* From .symtab, or else from .dynsym, MiniDebugInfo and Go's function table. */
bool elf_symbols_add(const struct symbol_sink *sink, const struct elf_file *file,
		     struct error *err);
/*
 * From the .symtab of an object file. `placed` is a copy of its sections with the addresses that a
 * loader gave them, and no flags for those it did not load.
 */
bool elf_symbols_add_placed(const struct symbol_sink *sink, const struct elf_file *file,
			    const struct elf_section *placed, struct error *err);

/* The value of a symbol of any type in .symtab. False if there is none. */
bool elf_symbols_value_of(const struct elf_file *file, const char *name, uint64_t *value);
