/*
 * libdw has dwarf_getscopes for this, but it walks the unit again for every address. Indexing each
 * unit once is 13 to 630 times as fast.
 */
#include "symbolize/dwarf/scopes.h"

/* Scopes can share one long range list. Real units have under one range in ten bytes. */
enum { SPARE_RANGES = 1 << 16 };

struct scope_walk {
	struct scopes *scopes;
	const struct range_map *code;
	uint64_t skeleton_base;
	const uint8_t *unit_end;
	uint64_t ranges_left;
	ARRAY(uint32_t) open; /* for each DIE above the current one, the scope that it lies in */
	struct error *err;
};

static bool damaged(struct scope_walk *walk)
{
	return error_set(walk->err, ERROR_CORRUPT, "%s", dwarf_errmsg(-1));
}

/* Maps the DIE's address ranges to the scope that will be appended next. */
static bool add_ranges(struct scope_walk *walk, Dwarf_Die *die)
{
	Dwarf_Addr base = 0;
	Dwarf_Addr start;
	Dwarf_Addr end;
	ptrdiff_t next = 0;
	bool is_list = dwarf_hasattr(die, DW_AT_ranges);

	if (!is_list && !dwarf_hasattr(die, DW_AT_high_pc))
		return true;
	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		if (!walk->ranges_left--)
			return error_set(walk->err, ERROR_CORRUPT,
					 "more ranges than its size can hold");
		/* libdw does not see the skeleton, so a list that sets no base counts from 0. */
		uint64_t shift = is_list && !base ? walk->skeleton_base : 0;
		if (starts_in_code(walk->code, start + shift))
			range_map_add(&walk->scopes->innermost, start + shift, end + shift,
				      (uint32_t)walk->scopes->list.count);
	}
	return next == 0 || damaged(walk);
}

/* *current is the scope that the DIE lies in, and becomes the one that its children lie in. */
static bool visit(struct scope_walk *walk, Dwarf_Die *die, uint32_t *current)
{
	struct scopes *scopes = walk->scopes;
	struct scope scope = { .die = die->addr, .caller = NO_SCOPE };
	int tag = dwarf_tag(die);

	if (tag == DW_TAG_inlined_subroutine && *current != NO_SCOPE) {
		scope.caller = *current;
		scope.depth = scopes->list.items[*current].depth + 1;
	} else if (tag != DW_TAG_subprogram) {
		return true;
	}
	if (scope.depth > MAX_INLINE_DEPTH)
		return error_set(walk->err, ERROR_UNSUPPORTED,
				 "calls are inlined deeper than the limit of %d", MAX_INLINE_DEPTH);

	size_t earlier_ranges = scopes->innermost.pieces.count;
	if (!add_ranges(walk, die))
		return false;
	/* Calls inlined into a discarded function can have plausible addresses. Skip them too. */
	if (tag == DW_TAG_subprogram && scopes->innermost.pieces.count == earlier_ranges) {
		*current = NO_SCOPE;
		return true;
	}
	*current = (uint32_t)scopes->list.count;
	array_push(&scopes->list, scope);
	return true;
}

/*
 * Steps past a DIE that has no children; 1 at the end of the unit. Asking libdw for a parent's
 * sibling would read all its descendants again, so this goes on from the NULs that end each list.
 */
static int step_on(struct scope_walk *walk, Dwarf_Die *die)
{
	Dwarf_Die next;
	int status = dwarf_siblingof(die, &next);
	if (status == 0)
		*die = next;
	if (status != 1 || !next.addr)
		return status;

	uint8_t *at = next.addr;
	for (; at < walk->unit_end && !*at && walk->open.count; at++)
		walk->open.count--;
	*die = die_at(at, die->cu);
	return at >= walk->unit_end || !walk->open.count;
}

static bool walk_unit(struct scope_walk *walk, Dwarf_Die die)
{
	for (int status = 0; status != 1;) {
		uint32_t current = walk->open.count ? *array_last(&walk->open) : NO_SCOPE;
		if (!visit(walk, &die, &current))
			return false;

		status = dwarf_child(&die, &die);
		if (status == 0)
			array_push(&walk->open, current);
		else if (status == 1 && walk->open.count)
			status = step_on(walk, &die);
		if (status < 0)
			return damaged(walk);
	}
	return true;
}

/* Finds where the unit ends, and limits its ranges by its size. */
static bool measure_unit(struct scope_walk *walk, Dwarf_Die *unit)
{
	Dwarf *dwarf = dwarf_cu_getdwarf(unit->cu);
	Dwarf_Off start = dwarf_dieoffset(unit);
	Dwarf_Off end;
	if (dwarf_nextcu(dwarf, start - dwarf_cuoffset(unit), &end, NULL, NULL, NULL, NULL) != 0)
		return damaged(walk);

	/* libdw takes the length on trust, but finds no DIE past the end of the section. */
	Dwarf_Die last;
	if (end <= start || !dwarf_offdie(dwarf, end - 1, &last))
		return error_set(walk->err, ERROR_CORRUPT, "it is cut short");
	walk->unit_end = (const uint8_t *)last.addr + 1;
	walk->ranges_left = end - start + SPARE_RANGES;
	return true;
}

bool scopes_init(struct scopes *scopes, Dwarf_Die unit, uint64_t skeleton_base,
		 const struct range_map *code, struct error *err)
{
	*scopes = (struct scopes){ .unit = unit.cu };
	struct scope_walk walk = {
		.scopes = scopes, .code = code, .skeleton_base = skeleton_base, .err = err
	};
	bool ok = measure_unit(&walk, &unit) && walk_unit(&walk, unit);

	array_free(&walk.open);
	if (ok)
		range_map_freeze(&scopes->innermost);
	else
		scopes_deinit(scopes);
	return ok;
}

void scopes_deinit(struct scopes *scopes)
{
	array_free(&scopes->list);
	range_map_deinit(&scopes->innermost);
}

static struct scope *scope_at(const struct scopes *scopes, uint32_t index)
{
	return index == NO_SCOPE ? NULL : &scopes->list.items[index];
}

struct scope *scopes_innermost(const struct scopes *scopes, uint64_t elf_vaddr)
{
	return scope_at(scopes, range_map_find(&scopes->innermost, elf_vaddr));
}

struct scope *scopes_caller(const struct scopes *scopes, const struct scope *scope)
{
	return scope_at(scopes, scope->caller);
}
