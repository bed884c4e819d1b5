/* The parent of a DIE, which DWARF does not store. Each list of children is read once. */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "symbolize/dwarf/die.h"

/* A zeroed one is empty. */
struct nesting {
	ARRAY(void *) children;	    /* addresses of DIEs, a sorted run for each parent */
	struct map runs;	    /* by the parent's address: where its run starts and ends */
	struct map numbered_owners; /* those whose nameless classes are in the next two */
	struct map ordinals;
	struct map call_operators; /* of lambdas, as distances from the class */
};

void nesting_deinit(struct nesting *nesting);

/* The namespace, class or function around a DIE. Blocks do not count. False at the top level. */
bool nesting_owner(struct nesting *nesting, Dwarf_Die *die, Dwarf_Die *owner);

/* A class that has no name, as C++'s mangling sees it. */
struct nameless_class {
	bool is_lambda;
	Dwarf_Die call_operator; /* of a lambda */
	uint32_t ordinal;	 /* from 1, in source order among its owner's lambdas, or other such
				    classes */
};

struct nameless_class nesting_nameless_class(struct nesting *nesting, Dwarf_Die *die);

static inline bool is_class_tag(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}
