/* A flame graph, as a page or a picture. It depends neither on the order of stacks nor on ids. */
#pragma once

#include <stdio.h>

#include "base/warnings.h"
#include "profile/sample.h"
#include "profile/stack_table.h"
#include "symbolize/frame.h"

enum flame_kind {
	FLAME_OWN,
	FLAME_SYSTEM,
	FLAME_KERNEL,
	FLAME_JIT,
	FLAME_INLINED,
	FLAME_OTHER, /* a thread, a mark, or an address in no mapping */
	FLAME_KIND_COUNT
};

/* Names that are alike in all three are drawn as one. */
struct flame_name {
	const char *text;
	const char *binary; /* or NULL */
	enum flame_kind kind;
};

/* Borrows everything. */
struct flame_graph {
	const struct frame_table *frames;
	stack_rows *stacks; /* which are reordered; their groups are frames, if there is a
			       group_title */

	const char *heading;		 /* the title, then further lines */
	const struct warnings *warnings; /* or NULL */
	const char *unit;		 /* "ns", "cycles"... */
	double scale;			 /* what weights are multiplied by when shown; 1 for none */
	double before_scale;		 /* likewise; above 0 it makes the graph red and blue */
	double min_percent;		 /* thinner frames are left out even if there is room */

	const char *group_title; /* "Thread": the page gets a picker. NULL for no groups. */
	bool draws_groups;	 /* as the outermost row */
};

/* Both leave out the thinnest frames to stay small, and say so. Write errors stay in the FILE. */
void flame_write_html(const struct flame_graph *graph, FILE *out);
void flame_write_svg(const struct flame_graph *graph, FILE *out);
