/* From addresses to numbers. Add, freeze, then query. A zeroed map is empty. */
#pragma once

#include "symbolize/elf/elf_file.h"
#include "symbolize/elf/symbol_list.h"

#define RANGE_MAP_ABSENT UINT32_MAX

struct range_map {
	symbol_list pieces; /* symbols without names, whose rank holds the number */
};

void range_map_deinit(struct range_map *map);

/* Where ranges overlap, the higher number wins. Empty and absurdly long ones are left out. */
void range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t number);
void range_map_freeze(struct range_map *map);
uint32_t range_map_find(const struct range_map *map, uint64_t address);

/* A frozen map of the file's executable sections. */
struct range_map range_map_of_code(const struct elf_file *file);

/*
 * Linkers leave the DWARF of discarded functions in place, and start it at 0, 1, -1 or -2. From
 * there, a long function reaches into real code.
 */
static inline bool starts_in_code(const struct range_map *code, uint64_t start)
{
	return start > 1 && range_map_find(code, start) != RANGE_MAP_ABSENT;
}
