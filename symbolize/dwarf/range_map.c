#include "symbolize/dwarf/range_map.h"

void range_map_deinit(struct range_map *map)
{
	array_free(&map->pieces);
}

void range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t number)
{
	if (start < end && end - start <= UINT32_MAX)
		array_push(&map->pieces, (struct symbol){ .start = start,
							  .size = (uint32_t)(end - start),
							  .rank = number });
}

void range_map_freeze(struct range_map *map)
{
	symbol_list_sort(&map->pieces);
	symbol_list_flatten(&map->pieces, HIGHER_RANK_WINS);
}

static int compare_with_piece(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const struct symbol *piece = item;
	return address < piece->start ? -1 : address >= symbol_end(piece);
}

uint32_t range_map_find(const struct range_map *map, uint64_t address)
{
	if (!map->pieces.count)
		return RANGE_MAP_ABSENT;

	const struct symbol *piece = bsearch(&address, map->pieces.items, map->pieces.count,
					     sizeof(*piece), compare_with_piece);
	return piece ? piece->rank : RANGE_MAP_ABSENT;
}

struct range_map range_map_of_code(const struct elf_file *file)
{
	struct range_map code = { 0 };
	size_t count;
	const struct elf_section *sections = elf_file_sections(file, &count);

	for (size_t i = 0; i < count; i++)
		if (sections[i].flags & SHF_EXECINSTR)
			range_map_add(&code, sections[i].elf_vaddr,
				      sections[i].elf_vaddr + sections[i].size, 0);
	range_map_freeze(&code);
	return code;
}
