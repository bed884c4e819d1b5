#include "base/hash.h"
#include "tests/symbolize/elf/binaries.h"

static void destroy_at(struct symtab **tab)
{
	symtab_destroy(*tab);
}
#define AUTO_SYMTAB __attribute__((cleanup(destroy_at)))

static struct symtab *frozen(enum symtab_overlap overlap, const struct symbol *symbols,
			     size_t count)
{
	struct symtab *tab = symtab_create();

	for (size_t i = 0; i < count; i++)
		symtab_add(tab, symbols[i]);
	symtab_freeze(tab, overlap);
	return tab;
}

/* A letter for each address from 0: the first of its name, or a dot. */
static void assert_picture(const struct symtab *tab, const char *expected)
{
	AUTO_FREE char *picture = mem_strdup(expected);

	for (size_t i = 0; picture[i]; i++)
		picture[i] = (symtab_find(tab, i) ? name_at(tab, i) : ".")[0];
	assert_string_equal(picture, expected);
}

static void each_mode_settles_overlap_its_own_way(void **state)
{
	(void)state;
	const struct symbol symbols[] = { { 3, "b", 2 }, { 1, "a", 8 }, { 7, "c", 4 } };
	AUTO_SYMTAB struct symtab *nested = frozen(SYMTAB_NESTED, symbols, 3);
	AUTO_SYMTAB struct symtab *nearest = frozen(SYMTAB_NEAREST, symbols, 3);
	AUTO_SYMTAB struct symtab *later = frozen(SYMTAB_LATER_WINS, symbols, 3);

	assert_picture(nested, ".aabbaacccc.");
	assert_picture(nearest, ".aabb..cccc.");
	assert_picture(later, ".aaaaaacccc.");
}

static void size_zero_reaches_the_next_symbol_or_boundary(void **state)
{
	(void)state;
	AUTO_SYMTAB struct symtab *tab = symtab_create();

	symtab_add(tab, (struct symbol){ 1, "a" });
	symtab_add(tab, (struct symbol){ 3, "b" });
	symtab_add(tab, (struct symbol){ 7, "c", 3 });
	symtab_add(tab, (struct symbol){ 8, "label inside c" });
	symtab_add(tab, (struct symbol){ 11, "d" });
	symtab_add_boundary(tab, 5);
	symtab_add_boundary(tab, 3);
	symtab_freeze(tab, SYMTAB_NESTED);
	assert_picture(tab, ".aabb..ccc.d..");
}

static void aliases_go_by_rank_then_name_then_order(void **state)
{
	(void)state;
	const struct symbol symbols[] = {
		{ 0, "plain", 1, 1 },  { 0, "__ranked", 1, 2 }, { 1, "_longer_one", 1 },
		{ 1, "bare", 1 },      { 2, "short", 1 },	{ 2, "lengthy", 1 },
		{ 3, "first", 1 },     { 3, "later", 1 },	{ 4, "wide", 3, 0 },
		{ 4, "narrow", 1, 1 },
	};
	AUTO_SYMTAB struct symtab *nested = frozen(SYMTAB_NESTED, symbols, COUNT_OF(symbols));
	AUTO_SYMTAB struct symtab *nearest = frozen(SYMTAB_NEAREST, symbols, COUNT_OF(symbols));

	assert_picture(nested, "_blfnww.");
	assert_picture(nearest, "_blfn...");
}

static void the_ends_of_the_address_space_hold(void **state)
{
	(void)state;
	const struct symbol symbols[] = { { UINT64_MAX - 4, "top", 100 }, { 10, "sizeless" } };
	AUTO_SYMTAB struct symtab *tab = frozen(SYMTAB_NESTED, symbols, 2);
	AUTO_SYMTAB struct symtab *empty = frozen(SYMTAB_LATER_WINS, NULL, 0);

	assert_string_equal(name_at(tab, UINT64_MAX - 1), "top");
	assert_string_equal(name_at(tab, 1 << 30), "sizeless");
	assert_null(symtab_find(tab, 3));
	assert_null(symtab_find(empty, 0));
	assert_null(symtab_find(NULL, 0));
}

/* For sized symbols with distinct starts. */
static const char *slow_find(enum symtab_overlap overlap, const struct symbol *symbols,
			     size_t count, uint64_t address)
{
	const struct symbol *best = NULL;

	for (const struct symbol *s = symbols; s < symbols + count; s++) {
		bool covers = address - s->start < s->size;
		if (s->start <= address && (covers || overlap == SYMTAB_NEAREST) &&
		    (!best || overlap == SYMTAB_LATER_WINS || s->start > best->start))
			best = s;
	}
	return best && address - best->start < best->size ? best->name : NULL;
}

static void random_tables_agree_with_a_slow_search(void **state)
{
	(void)state;
	enum { COUNT = 200, SLOTS = 1009 };
	static const char names[COUNT];
	struct symbol symbols[COUNT];

	for (uint64_t seed = 1; seed <= 60; seed++) {
		enum symtab_overlap overlap = (enum symtab_overlap)(seed % 3);
		uint64_t base = seed % 2 ? hash_u64(seed) / 2 : (UINT64_C(1) << 40) - SLOTS / 2;
		for (size_t i = 0; i < COUNT; i++)
			symbols[i] = (struct symbol){ base + i * (seed * 7 + 1) % SLOTS, &names[i],
						      (uint32_t)(1 + hash_u64(seed * COUNT + i) %
									     seed) };
		AUTO_SYMTAB struct symtab *tab = frozen(overlap, symbols, COUNT);
		for (uint64_t address = base - 1; address < base + SLOTS + seed; address++) {
			const struct symbol *found = symtab_find(tab, address);
			assert_ptr_equal(found ? found->name : NULL,
					 slow_find(overlap, symbols, COUNT, address));
		}
	}
}

static void deep_nesting_yields_two_pieces_a_symbol(void **state)
{
	(void)state;
	enum { DEPTH = 200000 };
	AUTO_SYMTAB struct symtab *tab = symtab_create();
	size_t count;

	for (uint32_t i = DEPTH; i-- > 0;)
		symtab_add(tab, (struct symbol){ i, i % 2 ? "odd" : "even", 2 * (DEPTH - i) });
	symtab_freeze(tab, SYMTAB_NESTED);
	symtab_symbols(tab, &count);
	assert_int_equal(count, 2 * DEPTH - 1);
	assert_string_equal(name_at(tab, 2 * DEPTH - 1), "even");
	assert_string_equal(name_at(tab, 2 * DEPTH - 2), "odd");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_mode_settles_overlap_its_own_way),
		cmocka_unit_test(size_zero_reaches_the_next_symbol_or_boundary),
		cmocka_unit_test(aliases_go_by_rank_then_name_then_order),
		cmocka_unit_test(the_ends_of_the_address_space_hold),
		cmocka_unit_test(random_tables_agree_with_a_slow_search),
		cmocka_unit_test(deep_nesting_yields_two_pieces_a_symbol),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
