/* A module is an object file, whose sections get their addresses only when it is loaded. */
#pragma once

#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

/* The code of a .ko file, by offset from the start of its map. NULL and the cause if damaged. */
struct symtab *kernel_module_read_symbols(const struct elf_file *module, struct error *err);
