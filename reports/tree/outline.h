/* The part of a call tree that is worth showing, as rows in reading order. */
#pragma once

#include "profile/stack_table.h"
#include "symbolize/frame_table.h"

struct outline_limits {
	uint64_t min_weight; /* of a row */
	size_t depth;	     /* levels */
	size_t rows;	     /* the heaviest are kept */
};

enum { OUTLINE_TOP = 0 };

/* Its total is its own cost, plus the totals of the rows under it, plus its rest. */
struct outline_row {
	uint32_t frame;
	uint32_t parent;    /* a row */
	uint32_t depth;	    /* 1 for those right under the top */
	uint32_t left_out;  /* its children that are too light; not those too deep */
	struct cost ending; /* of the paths that end here */
	struct cost total;
	struct cost rest;
};

/* Row OUTLINE_TOP stands for everything. Siblings go by weight, then by name. */
typedef ARRAY(struct outline_row) outline;

/*
 * From stacks of frame ids, which are read from the root unless `from_leaf`. Frames that are shown
 * alike share a row. The caller frees the array.
 */
outline outline_make(stack_rows *stacks, const struct frame_table *frames, bool from_leaf,
		     struct outline_limits limits);
