/* The functions and inlined calls of one unit, by address. */
#pragma once

#include "symbolize/dwarf/die.h"
#include "symbolize/dwarf/range_map.h"

#define NO_SCOPE RANGE_MAP_ABSENT

/* Of calls inlined into one another. */
enum { MAX_INLINE_DEPTH = 1024 };

struct scope {
	void *die;
	const char *name; /* NULL, for the user of the index to fill */
	uint32_t caller;  /* NO_SCOPE for a real function */
	uint32_t depth;	  /* how many callers it has */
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
