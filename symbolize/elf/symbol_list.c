#include "symbolize/elf/symbol_list.h"

#include <stdbool.h>
#include <string.h>

#include "base/heap.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

static size_t digit_of(const struct symbol *symbol, unsigned shift)
{
	return (symbol->start >> shift) & (DIGIT_VALUES - 1);
}

static void sort_by_digit(const struct symbol *from, struct symbol *to, size_t count,
			  unsigned shift)
{
	size_t next[DIGIT_VALUES] = { 0 };

	for (size_t i = 0; i < count; i++)
		next[digit_of(&from[i], shift)]++;
	for (size_t digit = 0, placed = 0; digit < DIGIT_VALUES; digit++) {
		size_t with_digit = next[digit];
		next[digit] = placed;
		placed += with_digit;
	}
	for (size_t i = 0; i < count; i++)
		to[next[digit_of(&from[i], shift)]++] = from[i];
}

/* A radix sort over only those bits in which the addresses differ. */
static void radix_sort(struct symbol *symbols, size_t count)
{
	AUTO_FREE struct symbol *spare = mem_resize(NULL, count, sizeof(*spare));
	struct symbol *from = symbols;
	uint64_t varying = 0;

	for (size_t i = 1; i < count; i++)
		varying |= symbols[i].start ^ symbols[0].start;
	while (varying) {
		unsigned shift = (unsigned)__builtin_ctzll(varying);
		struct symbol *to = from == symbols ? spare : symbols;
		sort_by_digit(from, to, count, shift);
		from = to;
		varying &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
	}
	if (from != symbols)
		memcpy(symbols, from, count * sizeof(*symbols));
}

/* From the back, so that only the tail needs a copy. */
static void merge_tail(struct symbol *symbols, size_t head, size_t tail)
{
	AUTO_FREE struct symbol *copy = mem_copy(symbols + head, tail * sizeof(*symbols));

	while (tail) {
		struct symbol *last = &symbols[head + tail - 1];
		if (head && symbols[head - 1].start > copy[tail - 1].start)
			*last = symbols[--head];
		else
			*last = copy[--tail];
	}
}

/* A sorted head stays where it is: kallsyms is in order up to its modules. */
void symbol_list_sort(symbol_list *symbols)
{
	struct symbol *items = symbols->items;
	size_t head = 1;

	while (head < symbols->count && items[head - 1].start <= items[head].start)
		head++;
	if (head >= symbols->count)
		return;
	radix_sort(items + head, symbols->count - head);
	merge_tail(items, head, symbols->count - head);
}

/* Moves up through the addresses, with the symbols that have begun in a heap, winner first. */
struct sweep {
	const struct symbol *symbols;
	enum overlap_winner winner;
	struct heap begun; /* the tie-break is the index */
	uint64_t position;
	size_t last_shown; /* the symbol that the last piece came from */
	symbol_list pieces;
};

static void begin_symbol(struct sweep *sweep, size_t symbol)
{
	uint64_t strength =
		sweep->winner == HIGHER_INDEX_WINS ? symbol : sweep->symbols[symbol].rank;

	heap_push(&sweep->begun, (struct heap_entry){ .key = ~strength, .tie_break = symbol });
}

static void show_until(struct sweep *sweep, size_t symbol, uint64_t end)
{
	struct symbol piece = sweep->symbols[symbol];

	piece.start = sweep->position;
	piece.size = (uint32_t)(end - sweep->position);
	if (sweep->pieces.count && sweep->last_shown == symbol)
		array_last(&sweep->pieces)->size += piece.size;
	else
		array_push(&sweep->pieces, piece);
	sweep->last_shown = symbol;
	sweep->position = end;
}

static void advance_to(struct sweep *sweep, uint64_t address)
{
	while (sweep->begun.entries.count && sweep->position < address) {
		struct heap_entry top = sweep->begun.entries.items[0];
		uint64_t end = symbol_end(&sweep->symbols[top.tie_break]);
		if (end > sweep->position)
			show_until(sweep, top.tie_break, MIN(end, address));
		if (end <= address)
			heap_pop(&sweep->begun, top.key, &top);
	}
	sweep->position = address;
}

static bool any_overlap(const symbol_list *symbols)
{
	for (size_t i = 1; i < symbols->count; i++)
		if (symbol_end(&symbols->items[i - 1]) > symbols->items[i].start)
			return true;
	return false;
}

void symbol_list_flatten(symbol_list *symbols, enum overlap_winner winner)
{
	struct sweep sweep = { .symbols = symbols->items, .winner = winner };

	if (!any_overlap(symbols))
		return;
	array_reserve(&sweep.pieces, symbols->count);
	for (size_t i = 0; i < symbols->count; i++) {
		advance_to(&sweep, symbols->items[i].start);
		begin_symbol(&sweep, i);
	}
	advance_to(&sweep, UINT64_MAX);
	heap_deinit(&sweep.begun);
	array_free(symbols);
	*symbols = sweep.pieces;
}
