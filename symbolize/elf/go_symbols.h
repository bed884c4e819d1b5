/* The function table that Go's runtime needs for its tracebacks, and stripping leaves in place. */
#pragma once

#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

/* Adds nothing to a file without one. Names borrow from the file. */
bool go_symbols_add(struct symtab *tab, const struct elf_file *file, struct error *err);
