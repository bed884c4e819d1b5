/*
 * Typed growable arrays. A zeroed one is empty:
 *
 *	ARRAY(struct row) rows = { 0 };
 *	array_push(&rows, (struct row){ .weight = 1 });
 *
 * The macros evaluate their array argument more than once.
 */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "base/memory.h"

#define ARRAY(type)                  \
	struct {                     \
		typeof(type) *items; \
		size_t count;        \
		size_t capacity;     \
	}

/* Borrowed strings, such as the values of a repeated option. */
typedef ARRAY(const char *) string_list;

#define array_reserve(array, wanted)                                                \
	((array)->items = array_grown((array)->items, &(array)->capacity, (wanted), \
				      sizeof(*(array)->items)))

#define array_push(array, ...)                                  \
	do {                                                    \
		array_reserve(array, (array)->count + 1);       \
		(array)->items[(array)->count] = (__VA_ARGS__); \
		(array)->count++;                               \
	} while (0)

/* Lengthens the array to `wanted` items if it is shorter, with zeroed new ones. */
#define array_extend(array, wanted)                                                           \
	((array)->items = array_extended((array)->items, &(array)->count, &(array)->capacity, \
					 (wanted), sizeof(*(array)->items)))

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_for_each(item, array)                            \
	for (typeof(*(array)->items) *(item) = (array)->items; \
	     (item) && (item) < (array)->items + (array)->count; (item)++)

#define array_sort(array, compare)                                                           \
	((array)->count > 1 ?                                                                \
		 qsort((array)->items, (array)->count, sizeof(*(array)->items), (compare)) : \
		 (void)0)

#define array_free(array) \
	(free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

void *array_reallocate(void *items, size_t *capacity, size_t wanted, size_t item_size) NEVER_NULL;
void *array_extended(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
	NEVER_NULL;

static inline void *array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	if (items && wanted <= *capacity)
		return items;
	return array_reallocate(items, capacity, wanted, item_size);
}
