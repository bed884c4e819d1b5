#include "symbolize/dwarf/unit_index.h"

#include <inttypes.h>

#include "base/map.h"

struct index_builder {
	struct unit_index *index;
	const struct range_map *code;
	struct map positions; /* by the offset of a unit's DIE: its position plus one */
	uint64_t ranges_left; /* units could share one long list */
};

/*
 * Every unit that has a copy of an inline function may claim the one copy that was linked. That
 * came from the first unit, and in a range map the highest number wins, so indexes are reversed.
 */
static uint32_t reverse_index(size_t number)
{
	return (uint32_t)(RANGE_MAP_ABSENT - 1 - number);
}

static void add_range(struct index_builder *builder, size_t unit, uint64_t start, uint64_t end)
{
	if (starts_in_code(builder->code, start))
		range_map_add(&builder->index->ranges, start, end, reverse_index(unit));
}

static bool list_units(struct index_builder *builder, Dwarf *dwarf, struct error *err)
{
	struct unit_index *index = builder->index;
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;
	uint8_t type;
	int status;

	while ((status = dwarf_get_units(dwarf, cu, &cu, NULL, &type, &die, NULL)) == 0) {
		/* libdw takes a DWARF 4 skeleton that has children for a split unit. */
		if (type != DW_UT_compile && type != DW_UT_skeleton && type != DW_UT_split_compile)
			continue;
		index->has_skeletons |= type != DW_UT_compile;
		array_push(&index->units, die);
		*map_at(&builder->positions, dwarf_dieoffset(&die)) = index->units.count;
	}
	return status == 1 || error_set(err, ERROR_CORRUPT, "the list of units is damaged");
}

/* .debug_aranges spares reading each unit's DIE, but clang writes none, and it may be damaged. */
static void add_listed_ranges(struct index_builder *builder, Dwarf *dwarf, bool *is_listed)
{
	Dwarf_Aranges *ranges;
	size_t count;
	if (dwarf_getaranges(dwarf, &ranges, &count) != 0)
		return;

	for (size_t i = 0; i < count; i++) {
		Dwarf_Addr start;
		Dwarf_Word size;
		Dwarf_Off offset;
		if (dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &size, &offset) != 0)
			continue;
		uint64_t position = map_get(&builder->positions, offset);
		if (position) {
			add_range(builder, position - 1, start, start + size);
			is_listed[position - 1] = true;
		}
	}
}

static bool add_own_ranges(struct index_builder *builder, size_t unit, struct error *err)
{
	Dwarf_Die *die = &builder->index->units.items[unit];
	Dwarf_Addr base;
	Dwarf_Addr start;
	Dwarf_Addr end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0 && builder->ranges_left) {
		builder->ranges_left--;
		add_range(builder, unit, start, end);
	}
	return (next == 0 && dwarf_tag(die) != DW_TAG_invalid) ||
	       error_set(err, ERROR_CORRUPT, "the unit at 0x%" PRIx64 " is damaged",
			 dwarf_dieoffset(die));
}

static void note_shared_starts(struct unit_index *index)
{
	symbol_list *ranges = &index->ranges.pieces;

	symbol_list_sort(ranges);
	for (size_t i = 0; i < ranges->count; i++) {
		const struct symbol *range = &ranges->items[i];

		if ((i && range[-1].start == range->start) ||
		    (i + 1 < ranges->count && range[1].start == range->start))
			array_push(&index->shared_starts, *range);
	}
}

bool unit_index_init(struct unit_index *index, Dwarf *dwarf, const struct section_set *sections,
		     const struct range_map *code, struct error *err)
{
	*index = (struct unit_index){ 0 };
	struct index_builder builder = { .index = index, .code = code };
	bool ok = list_units(&builder, dwarf, err);

	builder.ranges_left = index->units.count + sections->of[SECTION_RANGES].size +
			      sections->of[SECTION_RNGLISTS].size;
	AUTO_FREE bool *is_listed = mem_zeroed(index->units.count, sizeof(*is_listed));
	add_listed_ranges(&builder, dwarf, is_listed);
	for (size_t unit = 0; unit < index->units.count; unit++)
		if (!is_listed[unit] && !add_own_ranges(&builder, unit, err))
			ok = false;
	/* The one unit of a file from `perf inject --jit` has lines, but states no range. */
	if (index->units.count == 1 && !index->ranges.pieces.count)
		array_for_each (piece, &code->pieces)
			add_range(&builder, 0, piece->start, symbol_end(piece));
	map_deinit(&builder.positions);
	note_shared_starts(index);
	range_map_freeze(&index->ranges);
	return ok;
}

void unit_index_deinit(struct unit_index *index)
{
	array_free(&index->units);
	array_free(&index->shared_starts);
	range_map_deinit(&index->ranges);
}

bool unit_index_find(const struct unit_index *index, uint64_t elf_vaddr, size_t *unit)
{
	uint32_t number = range_map_find(&index->ranges, elf_vaddr);
	*unit = reverse_index(number);
	return number != RANGE_MAP_ABSENT;
}

void unit_index_find_sharers(const struct unit_index *index, uint64_t elf_vaddr, unit_list *units)
{
	const symbol_list *ranges = &index->shared_starts;
	size_t at = 0;

	for (size_t high = ranges->count; at < high;) {
		size_t middle = at + (high - at) / 2;
		if (ranges->items[middle].start < elf_vaddr)
			at = middle + 1;
		else
			high = middle;
	}
	for (; at < ranges->count && ranges->items[at].start == elf_vaddr; at++)
		if (!units->count || *array_last(units) != reverse_index(ranges->items[at].rank))
			array_push(units, reverse_index(ranges->items[at].rank));
}
