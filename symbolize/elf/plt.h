/* Names for the stubs through which a binary calls into others. */
#pragma once

#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

/*
 * Adds "name@plt" for each stub whose target is known, inside a plain "@plt" for each section of
 * stubs. `ifuncs` is frozen, and names the targets that are chosen by a resolver in the same file.
 */
void plt_add_symbols(struct symtab *tab, const struct elf_file *file, const struct symtab *ifuncs);
