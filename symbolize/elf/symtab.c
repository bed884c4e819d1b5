/* Freezing reduces every overlap mode to sorted, disjoint pieces, so a query is one search. */
#include "symbolize/elf/symtab.h"

#include <stdbool.h>
#include <string.h>

#include "base/arena.h"
#include "base/numbers.h"
#include "symbolize/elf/symbol_list.h"

/* Ranking reads no further into a name, so that many aliases of one huge name cost little. */
enum { MAX_RANKED_NAME = 1024 };

struct symtab {
	symbol_list symbols;
	ARRAY(uint64_t) boundaries;
	symbol_list added_aliases; /* until it is frozen */
	/* Lists that end in NULL. A frozen symbol's rank is the start of its list plus one, or 0.
	 */
	string_list name_lists;
	struct arena names;
};

struct symtab *symtab_create(void)
{
	return mem_zeroed(1, sizeof(struct symtab));
}

void symtab_destroy(struct symtab *tab)
{
	if (!tab)
		return;
	array_free(&tab->symbols);
	array_free(&tab->boundaries);
	array_free(&tab->added_aliases);
	array_free(&tab->name_lists);
	arena_deinit(&tab->names);
	free(tab);
}

void symtab_add(struct symtab *tab, struct symbol symbol)
{
	array_push(&tab->symbols, symbol);
}

void symtab_add_alias(struct symtab *tab, uint64_t start, const char *name)
{
	array_push(&tab->added_aliases, (struct symbol){ .start = start, .name = name });
}

void symtab_add_boundary(struct symtab *tab, uint64_t address)
{
	array_push(&tab->boundaries, address);
}

const char *symtab_keep_name(struct symtab *tab, const char *name, size_t length)
{
	return arena_text(&tab->names, name, length);
}

static size_t leading_underscores(const char *name)
{
	size_t count = 0;
	while (count < MAX_RANKED_NAME && name[count] == '_')
		count++;
	return count;
}

/* Names are read only on a tie, since they may lie in pages that nothing else needs. */
static bool outranks(const struct symbol *a, const struct symbol *b)
{
	if (a->rank != b->rank)
		return a->rank > b->rank;

	size_t a_underscores = leading_underscores(a->name);
	size_t b_underscores = leading_underscores(b->name);
	if (a_underscores != b_underscores)
		return a_underscores < b_underscores;
	return strnlen(a->name, MAX_RANKED_NAME) > strnlen(b->name, MAX_RANKED_NAME);
}

/* The symbols that start at one address. */
struct aliases {
	struct symbol best;
	struct symbol longest;
	size_t count;
};

static struct aliases aliases_at(const symbol_list *symbols, size_t first)
{
	const struct symbol *run = &symbols->items[first];
	struct aliases aliases = { run[0], run[0], 1 };

	for (; first + aliases.count < symbols->count; aliases.count++) {
		const struct symbol *next = &run[aliases.count];
		if (next->start != run->start)
			break;
		if (outranks(next, &aliases.best))
			aliases.best = *next;
		if (next->size > aliases.longest.size ||
		    (next->size == aliases.longest.size && outranks(next, &aliases.longest)))
			aliases.longest = *next;
	}
	return aliases;
}

/*
 * Lists the names of the aliases that begin at index `first`, and returns the rank that leads to
 * the list. A label at the start of a sized function, such as that of a section, is no name for it.
 */
static uint32_t list_names(struct symtab *tab, size_t first, const struct aliases *aliases,
			   size_t *next_added)
{
	const symbol_list *added = &tab->added_aliases;
	string_list *names = &tab->name_lists;
	size_t start = names->count;

	for (; *next_added < added->count && added->items[*next_added].start <= aliases->best.start;
	     ++*next_added)
		if (added->items[*next_added].start == aliases->best.start)
			array_push(names, added->items[*next_added].name);
	if (names->count == start && aliases->count == 1)
		return 0;
	for (size_t i = first; i < first + aliases->count; i++)
		if (tab->symbols.items[i].size || !aliases->best.size)
			array_push(names, tab->symbols.items[i].name);
	array_push(names, NULL);
	return (uint32_t)start + 1;
}

static void keep_best_aliases(struct symtab *tab)
{
	symbol_list *symbols = &tab->symbols;
	size_t next_added = 0;
	size_t kept = 0;

	for (size_t i = 0; i < symbols->count;) {
		struct aliases aliases = aliases_at(symbols, i);
		aliases.best.rank = list_names(tab, i, &aliases, &next_added);
		symbols->items[kept++] = aliases.best;
		i += aliases.count;
	}
	symbols->count = kept;
}

/* Drops labels and hidden aliases, and leaves outer symbols before inner ones. */
static void order_by_nesting(struct symtab *tab)
{
	symbol_list *symbols = &tab->symbols;
	size_t next_added = 0;
	uint64_t covered_until = 0;
	size_t kept = 0;

	for (size_t i = 0; i < symbols->count;) {
		struct aliases aliases = aliases_at(symbols, i);
		aliases.best.rank = list_names(tab, i, &aliases, &next_added);
		aliases.longest.rank = 0;
		i += aliases.count;
		if (!aliases.best.size)
			aliases.best.size = aliases.longest.size;
		if (!aliases.best.size && aliases.best.start < covered_until)
			continue;
		if (aliases.longest.size > aliases.best.size)
			symbols->items[kept++] = aliases.longest;
		symbols->items[kept++] = aliases.best;
		covered_until = MAX(covered_until, symbol_end(&aliases.longest));
	}
	symbols->count = kept;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void give_sizes(struct symtab *tab)
{
	array_sort(&tab->boundaries, compare_addresses);

	size_t boundary = tab->boundaries.count;
	uint64_t stop = 0; /* the lowest start or boundary above the symbol, or 0 */
	for (size_t i = tab->symbols.count; i-- > 0;) {
		struct symbol *symbol = &tab->symbols.items[i];
		if (i + 1 < tab->symbols.count && symbol[1].start > symbol->start)
			stop = symbol[1].start;
		for (; boundary && tab->boundaries.items[boundary - 1] > symbol->start; boundary--)
			if (!stop || tab->boundaries.items[boundary - 1] < stop)
				stop = tab->boundaries.items[boundary - 1];
		if (!symbol->size)
			symbol->size = stop ? (uint32_t)MIN(stop - symbol->start, UINT32_MAX) : 1;
	}
	array_free(&tab->boundaries);
}

static void cut_at_next_start(symbol_list *symbols)
{
	for (size_t i = 0; i + 1 < symbols->count; i++) {
		struct symbol *symbol = &symbols->items[i];
		symbol->size = (uint32_t)MIN(symbol->size, symbol[1].start - symbol->start);
	}
}

void symtab_freeze(struct symtab *tab, enum symtab_overlap overlap)
{
	symbol_list *symbols = &tab->symbols;

	if (overlap == SYMTAB_LATER_WINS)
		for (size_t i = 0; i < symbols->count; i++)
			symbols->items[i].rank = (uint32_t)i;
	symbol_list_sort(symbols);
	symbol_list_sort(&tab->added_aliases);

	switch (overlap) {
	case SYMTAB_NESTED:
		order_by_nesting(tab);
		give_sizes(tab);
		symbol_list_flatten(symbols, HIGHER_INDEX_WINS);
		break;
	case SYMTAB_NEAREST:
		keep_best_aliases(tab);
		give_sizes(tab);
		cut_at_next_start(symbols);
		break;
	case SYMTAB_LATER_WINS:
		give_sizes(tab);
		symbol_list_flatten(symbols, HIGHER_RANK_WINS);
		array_for_each (symbol, symbols)
			symbol->rank = 0;
		break;
	}
	array_free(&tab->added_aliases);
}

const struct symbol *symtab_find(const struct symtab *tab, uint64_t address)
{
	if (!tab || !tab->symbols.count)
		return NULL;

	const struct symbol *nearest = tab->symbols.items;
	for (size_t span = tab->symbols.count; span > 1; span -= span / 2)
		nearest += nearest[span / 2].start <= address ? span / 2 : 0;
	return nearest->start <= address && address - nearest->start < nearest->size ? nearest :
										       NULL;
}

const char *const *symtab_all_names(const struct symtab *tab, const struct symbol *symbol)
{
	return symbol->rank ? &tab->name_lists.items[symbol->rank - 1] : NULL;
}

const struct symbol *symtab_symbols(const struct symtab *tab, size_t *count)
{
	*count = tab ? tab->symbols.count : 0;
	return tab ? tab->symbols.items : NULL;
}
