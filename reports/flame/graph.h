/*
 * A flame graph of any named stacks, as a page or a picture. A tree is given as a stack for each
 * node with a cost of its own. The output depends neither on their order nor on their ids.
 */
#pragma once

#include <stdio.h>

#include "base/warnings.h"
#include "profile/sample.h"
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

/* Borrows the frame's strings. */
struct flame_name flame_name_of(const struct frame *frame);

/* Equal stacks add up. */
struct flame_stack {
	const uint32_t *names; /* indexes into the graph's, leaf first */
	size_t depth;
	struct cost cost;
	uint64_t before; /* its weight on the other side of a differential graph */
	uint32_t group;	 /* the name of its thread or process, in a graph with groups */
};

/* Borrows everything. */
struct flame_graph {
	const struct flame_name *names;
	size_t name_count;
	const struct flame_stack *stacks;
	size_t stack_count;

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
