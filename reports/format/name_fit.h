/* Shortens the names of a column, so that names that differ still look different. */
#pragma once

#include "base/arena.h"

struct fitted_name {
	const char *name; /* valid UTF-8 */
	size_t columns;
	const char *shown; /* the result: the name itself if it fits, else from the arena */
};

/* A name that does not fit needs about ten columns to stay both short enough and distinct. */
void name_fit_all(struct fitted_name *names, size_t count, const char *ellipsis,
		  struct arena *arena);
