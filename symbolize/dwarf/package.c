/* Section 7.3.5 of DWARF 5, and the GNU format before it. libdw reads neither until 0.191. */
#include "symbolize/dwarf/package.h"

#include "base/numbers.h"

enum { MAX_COLUMNS = 16, MAX_PROBES = 4096 };
enum { COLUMN_INFO = 1, COLUMN_ABBREV = 3, COLUMN_STR_OFFSETS = 6, COLUMN_RNGLISTS = 8 };

struct package_index {
	bool is_dwarf_5;
	uint32_t columns;
	uint32_t units;
	uint32_t slots; /* of a hash table */
	const uint8_t *slot_ids;
	const uint8_t *slot_rows;
	const uint8_t *offsets; /* row 0 says which section each column is for */
	const uint8_t *sizes;	/* has no row 0 */
};

static bool read_index(struct cursor c, struct package_index *index)
{
	index->is_dwarf_5 = cursor_u16(&c) == 5;
	cursor_skip(&c, 2);
	index->columns = cursor_u32(&c);
	index->units = cursor_u32(&c);
	index->slots = cursor_u32(&c);
	index->slot_ids = cursor_items(&c, index->slots, 8);
	index->slot_rows = cursor_items(&c, index->slots, 4);
	index->offsets = cursor_items(&c, ((uint64_t)index->units + 1) * index->columns, 4);
	index->sizes = cursor_items(&c, (uint64_t)index->units * index->columns, 4);
	return !c.failed && index->columns <= MAX_COLUMNS;
}

/* From 1; 0 for an absent unit. */
static size_t row_of(const struct package_index *index, uint64_t unit_id, bool swap)
{
	size_t mask = index->slots - 1;
	size_t step = (unit_id >> 32 & mask) | 1;

	for (size_t probe = 0; probe < MIN(index->slots, MAX_PROBES); probe++) {
		size_t slot = (unit_id + probe * step) & mask;
		uint32_t row = load_u32(index->slot_rows + 4 * slot, swap);
		if (!row || load_u64(index->slot_ids + 8 * slot, swap) == unit_id)
			return row <= index->units ? row : 0;
	}
	return 0;
}

/* DWARF_SECTION_COUNT for one that is not needed. */
static enum dwarf_section kind_of_column(const struct package_index *index, uint32_t column)
{
	switch (column) {
	case COLUMN_INFO:
		return SECTION_INFO;
	case COLUMN_ABBREV:
		return SECTION_ABBREV;
	case COLUMN_STR_OFFSETS:
		return SECTION_STR_OFFSETS;
	case COLUMN_RNGLISTS:
		return index->is_dwarf_5 ? SECTION_RNGLISTS : DWARF_SECTION_COUNT;
	default:
		return DWARF_SECTION_COUNT;
	}
}

bool package_select_unit(struct section_set *sections, uint64_t unit_id)
{
	bool swap = sections->swap;
	struct package_index index;
	if (!read_index(section_at(sections, SECTION_CU_INDEX, 0), &index))
		return false;
	size_t row = row_of(&index, unit_id, swap);
	if (!row)
		return false;

	struct section_set unit = { .of[SECTION_STR] = sections->of[SECTION_STR], .swap = swap };
	for (size_t column = 0; column < index.columns; column++) {
		enum dwarf_section kind =
			kind_of_column(&index, load_u32(index.offsets + 4 * column, swap));
		if (kind == DWARF_SECTION_COUNT)
			continue;

		size_t cell = row * index.columns + column;
		struct cursor c =
			section_at(sections, kind, load_u32(index.offsets + 4 * cell, swap));
		c = cursor_take(&c, load_u32(index.sizes + 4 * (cell - index.columns), swap));
		if (c.failed)
			return false;
		unit.of[kind] = (struct section_bytes){ c.data, c.size };
	}
	*sections = unit;
	return true;
}
