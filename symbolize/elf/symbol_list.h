/* The two bulk operations that freeze a symbol table, or a map of DWARF ranges. */
#pragma once

#include "base/array.h"
#include "base/numbers.h"
#include "symbolize/elf/symbol.h"

typedef ARRAY(struct symbol) symbol_list;

static inline uint64_t symbol_end(const struct symbol *symbol)
{
	return saturating_add(symbol->start, symbol->size);
}

/* By start, and stable. */
void symbol_list_sort(symbol_list *symbols);

enum overlap_winner { HIGHER_INDEX_WINS, HIGHER_RANK_WINS };

/* Cuts sorted, sized symbols into pieces that do not overlap. */
void symbol_list_flatten(symbol_list *symbols, enum overlap_winner winner);
