#include "symbolize/dwarf/nesting.h"

#include "base/numbers.h"
#include "base/str.h"

enum { MAX_NESTING = 128 };

struct located_class {
	void *die;
	uint64_t line;
	uint64_t column;
	bool is_lambda;
};

typedef ARRAY(struct located_class) located_classes;

void nesting_deinit(struct nesting *nesting)
{
	array_free(&nesting->children);
	map_deinit(&nesting->runs);
	map_deinit(&nesting->numbered_owners);
	map_deinit(&nesting->ordinals);
	map_deinit(&nesting->call_operators);
}

/* A run starts with the parent itself, so it is never empty and its key never maps to 0. */
static uint64_t run_of(struct nesting *nesting, Dwarf_Die *parent)
{
	uint64_t *run = map_at(&nesting->runs, (uintptr_t)parent->addr);
	if (!*run) {
		size_t first = nesting->children.count;
		array_push(&nesting->children, parent->addr);
		for (Dwarf_Die child = { 0 }; die_next_child(parent, &child);)
			array_push(&nesting->children, child.addr);
		*run = map_pair((uint32_t)first, (uint32_t)nesting->children.count);
	}
	return *run;
}

/* The child that is the target or holds it; the parent if there is none. */
static Dwarf_Die step_toward(struct nesting *nesting, Dwarf_Die *parent, const void *target)
{
	uint64_t run = run_of(nesting, parent);
	void **child = &nesting->children.items[run >> 32];

	for (size_t span = (uint32_t)run - (run >> 32); span > 1; span -= span / 2)
		child += child[span / 2] <= target ? span / 2 : 0;
	return die_at(*child, parent->cu);
}

static bool is_block(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_lexical_block;
}

/* Leaves the unit's DIE in *owner at the top level. */
static bool find_owner(struct nesting *nesting, Dwarf_Die *die, Dwarf_Die *owner)
{
	Dwarf_Die at;
	if (!dwarf_diecu(die, &at, NULL, NULL))
		return false;

	*owner = at;
	for (int depth = 0; depth < MAX_NESTING; depth++) {
		at = step_toward(nesting, &at, die->addr);
		if (at.addr == die->addr)
			return true;
		if (!is_block(&at))
			*owner = at;
	}
	return false;
}

bool nesting_owner(struct nesting *nesting, Dwarf_Die *die, Dwarf_Die *owner)
{
	Dwarf_Die unit;
	return find_owner(nesting, die, owner) && dwarf_diecu(die, &unit, NULL, NULL) &&
	       owner->addr != unit.addr;
}

/* For a lambda, gcc marks the operator as its own work, and clang makes a class, not a struct. */
static void *call_operator_of(Dwarf_Die *type)
{
	for (Dwarf_Die member = { 0 }; die_next_child(type, &member);) {
		const char *name = die_string(&member, DW_AT_name);
		if (name && str_starts_with(name, "operator()") &&
		    (dwarf_hasattr(&member, DW_AT_artificial) ||
		     dwarf_tag(type) == DW_TAG_class_type))
			return member.addr;
	}
	return NULL;
}

static void collect_classes(struct nesting *nesting, Dwarf_Die *parent, int depth,
			    located_classes *classes)
{
	for (Dwarf_Die child = { 0 }; die_next_child(parent, &child);) {
		if (is_block(&child) && depth < MAX_NESTING)
			collect_classes(nesting, &child, depth + 1, classes);
		if (!is_class_tag(dwarf_tag(&child)) || dwarf_hasattr(&child, DW_AT_name))
			continue;

		uint8_t *call_operator = call_operator_of(&child);
		if (call_operator)
			*map_at(&nesting->call_operators, (uintptr_t)child.addr) =
				(uint64_t)(call_operator - (uint8_t *)child.addr);
		array_push(classes,
			   (struct located_class){ child.addr, die_number(&child, DW_AT_decl_line),
						   die_number(&child, DW_AT_decl_column),
						   call_operator != NULL });
	}
}

static int compare_locations(const void *left, const void *right)
{
	const struct located_class *a = left;
	const struct located_class *b = right;

	if (a->line != b->line)
		return COMPARE(a->line, b->line);
	return a->column != b->column ? COMPARE(a->column, b->column) : COMPARE(a->die, b->die);
}

static void number_classes(struct nesting *nesting, Dwarf_Die *owner)
{
	located_classes classes = { 0 };
	uint32_t lambdas = 0;
	uint32_t others = 0;

	collect_classes(nesting, owner, 0, &classes);
	array_sort(&classes, compare_locations);
	array_for_each (placed, &classes)
		*map_at(&nesting->ordinals, (uintptr_t)placed->die) =
			placed->is_lambda ? ++lambdas : ++others;
	array_free(&classes);
}

struct nameless_class nesting_nameless_class(struct nesting *nesting, Dwarf_Die *die)
{
	uintptr_t key = (uintptr_t)die->addr;
	Dwarf_Die owner;

	if (find_owner(nesting, die, &owner) &&
	    !(*map_at(&nesting->numbered_owners, (uintptr_t)owner.addr))++)
		number_classes(nesting, &owner);

	uint64_t distance = map_get(&nesting->call_operators, key);
	return (struct nameless_class){ .is_lambda = distance > 0,
					.call_operator =
						die_at((uint8_t *)die->addr + distance, die->cu),
					.ordinal = (uint32_t)map_get(&nesting->ordinals, key) };
}
