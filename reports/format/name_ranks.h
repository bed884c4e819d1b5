/*
 * Which parts of a name, a file's path or a chain such as "f(int) > g(char)" a reader misses least.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the order in which they are left out. */
enum rank {
	RANK_PARAMETERS,
	RANK_RETURN_TYPE,
	RANK_INNER_ARGUMENTS, /* of a template that is itself an argument */
	RANK_ARGUMENTS,
	/* Namespaces, classes and folders have a rank for each level, from here inward. */
	RANK_OUTERMOST_SCOPE,
	RANK_ESSENTIAL = RANK_OUTERMOST_SCOPE + 8, /* the function's or file's own name */
	RANK_DISTINCTIVE,			   /* what tells it from another row */
};

/* A rank below RANK_DISTINCTIVE for each byte. It only guesses: any text will do. */
void name_ranks_assign(const char *name, size_t length, uint8_t *ranks);
