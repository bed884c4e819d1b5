/* Which compilation unit describes an address. */
#pragma once

#include "symbolize/dwarf/die.h"
#include "symbolize/dwarf/range_map.h"
#include "symbolize/dwarf/sections.h"

struct unit_index {
	ARRAY(Dwarf_Die) units; /* in the order of the file */
	struct range_map ranges;
	symbol_list shared_starts; /* sorted: ranges that start where another does */
	bool has_skeletons;
};

/* False when part of the DWARF is damaged. The index then holds the rest. */
bool unit_index_init(struct unit_index *index, Dwarf *dwarf, const struct section_set *sections,
		     const struct range_map *code, struct error *err);
void unit_index_deinit(struct unit_index *index);

/* A position in `units`. False when there is none. */
bool unit_index_find(const struct unit_index *index, uint64_t elf_vaddr, size_t *unit);

typedef ARRAY(size_t) unit_list;

/* Appends the units with a range that starts at the address, if more than one range does. */
void unit_index_find_sharers(const struct unit_index *index, uint64_t elf_vaddr, unit_list *units);
