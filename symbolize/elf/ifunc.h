/*
 * An indirect function (IFUNC) such as memcpy is only a resolver, which picks a variant for the
 * CPU. The time is spent in the variant, which has a name of its own or, in a stripped library,
 * none.
 */
#pragma once

#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symtab.h"

/*
 * Gives each variant the names of its IFUNC, on x86-64 and arm64. `file` holds the code, and
 * `ifuncs` is frozen. With `is_stripped`, a variant that has no symbol gets one.
 */
void ifunc_name_variants(struct symtab *tab, const struct elf_file *file,
			 const struct symtab *ifuncs, bool is_stripped);
