/* A graph's distinct names, in an order that does not depend on their ids. */
#pragma once

#include "base/arena.h"
#include "reports/flame/graph.h"

struct flame_names {
	uint32_t *rank_of; /* by frame id */
	ARRAY(struct flame_name) by_rank;
	/* Those that the output needs so far. It spells each out once, and then gives its place. */
	ARRAY(uint32_t) listed;
	uint32_t *place_plus_one; /* by rank */
	struct arena arena;
};

/* Overlong names are cut, but stay apart. */
void flame_names_init(struct flame_names *names, const struct flame_graph *graph);
void flame_names_deinit(struct flame_names *names);

/* Returns the bytes of JSON that this adds at most, which is 0 the second time. */
size_t flame_names_list(struct flame_names *names, uint32_t rank);

static inline uint32_t flame_names_place(const struct flame_names *names, uint32_t rank)
{
	return names->place_plus_one[rank] - 1;
}

struct flame_style {
	const char *title; /* for the legend */
	unsigned hue;	   /* in degrees */
	unsigned saturation;
};

const struct flame_style *flame_style_of(enum flame_kind kind);
