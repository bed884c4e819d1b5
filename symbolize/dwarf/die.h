/* One debugging information entry (DIE). What is absent or unreadable is NULL, 0 or false. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

const char *die_string(Dwarf_Die *die, unsigned attribute);
uint64_t die_number(Dwarf_Die *die, unsigned attribute);
/* The target may be the DIE itself, and is left alone on failure. */
bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);

/* A DIE's address and unit are all that is needed to come back to it. */
static inline Dwarf_Die die_at(void *address, Dwarf_CU *unit)
{
	return (Dwarf_Die){ .addr = address, .cu = unit };
}

/* An inlined call leads to the function's definition, and that to its declaration. */
struct declaration {
	Dwarf_Die die; /* the end of that chain, which is a child of the class or namespace */
	const char *name;
	const char *linkage_name;
};

struct declaration die_declaration(Dwarf_Die die);

/* Start with a zeroed child. */
static inline bool die_next_child(Dwarf_Die *parent, Dwarf_Die *child)
{
	return (child->addr ? dwarf_siblingof(child, child) : dwarf_child(parent, child)) == 0;
}
