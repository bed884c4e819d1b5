/* A flame graph as a still picture, with the tooltips that a browser makes of titles. */
#pragma once

#include <stdio.h>

#include "base/warnings.h"
#include "profile/stack_table.h"

/* Borrows everything. The picture depends neither on the order of stacks nor on ids. */
struct flame_graph {
	const struct frame_table *frames;
	stack_rows *stacks;  /* which are reordered */
	bool draws_groups;   /* which are then frames, as the outermost row */
	const char *heading; /* the title, then further lines */
	const struct warnings *warnings;
	const char *unit;   /* "ns", "cycles"... */
	double scale;	    /* what weights are multiplied by when shown; 1 for none */
	double min_percent; /* thinner frames are left out even if there is room */
};

/* Leaves out the thinnest frames to stay small, and says so. Write errors stay in the FILE. */
void flame_write_svg(const struct flame_graph *graph, FILE *out);
