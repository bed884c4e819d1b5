/* Address ranges with names, from any origin. Build, freeze, then query from any thread. */
#pragma once

#include <stddef.h>

#include "symbolize/elf/symbol.h"

enum symtab_overlap {
	/*
	 * The innermost symbol wins, and the outer one goes on after it. A symbol of size 0 inside
	 * a sized one is only a label, and is dropped.
	 */
	SYMTAB_NESTED,
	/* Only the nearest lower start is tried, as simpleperf does. */
	SYMTAB_NEAREST,
	/* A later symbol hides what it overlaps, as when a JIT reuses memory. Ranks are lost. */
	SYMTAB_LATER_WINS,
};

struct symtab;

struct symtab *symtab_create(void);
void symtab_destroy(struct symtab *tab);

/*
 * The name is borrowed and must outlive the table. Size 0 reaches to the next symbol or boundary,
 * and with neither covers only its own address.
 */
void symtab_add(struct symtab *tab, struct symbol symbol);
/* One more name for the symbol that starts at the address. Without one, it is dropped. */
void symtab_add_alias(struct symtab *tab, uint64_t start, const char *name);
/* An address at which symbols of size 0 stop, such as the end of a section. */
void symtab_add_boundary(struct symtab *tab, uint64_t address);
/* A NUL-terminated copy that lives as long as the table. */
const char *symtab_keep_name(struct symtab *tab, const char *name, size_t length);
void symtab_freeze(struct symtab *tab, enum symtab_overlap overlap);

/* NULL means that no symbol covers the address; a NULL table has none. */
const struct symbol *symtab_find(const struct symtab *tab, uint64_t address);
/* For a symbol of this table that has aliases, all its names and then NULL. Else NULL. */
const char *const *symtab_all_names(const struct symtab *tab, const struct symbol *symbol);
/*
 * Sorted by start, with sizes that are never 0 and never overlap. A symbol that others interrupt
 * may stand there in several pieces.
 */
const struct symbol *symtab_symbols(const struct symtab *tab, size_t *count);
