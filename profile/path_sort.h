#pragma once

#include "profile/paths.h"

/* Sorts as a dictionary does, with ids for letters. Long common beginnings are read only once. */
void path_sort_by_ids(struct path *paths, size_t count);
