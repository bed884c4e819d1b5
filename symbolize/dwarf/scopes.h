/* The functions and inlined calls of one unit, by address. */
#pragma once

#include "symbolize/dwarf/die.h"
#include "symbolize/dwarf/range_map.h"

#define NO_SCOPE RANGE_MAP_ABSENT

/* Of calls inlined into one another. */
enum { MAX_INLINE_DEPTH = 1024 };

struct scope {
	void *die;
	uint32_t caller; /* NO_SCOPE for a real function */
	uint16_t depth;	 /* how many callers it has */
	/* Most scopes are never hit, so these are left zero for the user of the index to fill. */
	bool is_read;
	uint32_t call_line;
	const char *call_file;
	const char *name;
};

/* A zeroed one is empty. */
struct scopes {
	ARRAY(struct scope) list; /* callers first */
	struct range_map innermost;
	Dwarf_CU *unit;
};

/*
 * `skeleton_base` is the address from which a split unit's range lists count, and otherwise 0.
 * Half an index would give wrong chains, so a failure leaves it empty.
 */
bool scopes_init(struct scopes *scopes, Dwarf_Die unit, uint64_t skeleton_base,
		 const struct range_map *code, struct error *err);
void scopes_deinit(struct scopes *scopes);

/* Both return NULL when there is none. */
struct scope *scopes_innermost(const struct scopes *scopes, uint64_t elf_vaddr);
struct scope *scopes_caller(const struct scopes *scopes, const struct scope *scope);
