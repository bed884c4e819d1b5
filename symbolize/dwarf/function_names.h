/* The names of functions, which DWARF may leave for the reader to put together. */
#pragma once

#include "base/interner.h"
#include "symbolize/dwarf/nesting.h"

/* A zeroed one is empty. */
struct function_names {
	struct nesting nesting;
	struct interner qualified;
	string_list known;
	struct map positions; /* in `known`, plus one, by the address of a DIE */
};

void function_names_deinit(struct function_names *names);

/*
 * For a function or an inlined call: the linkage name, or else a qualified one; NULL if it has no
 * name. The result lasts as long as both `names` and the DIE.
 */
const char *function_names_get(struct function_names *names, Dwarf_Die die);
