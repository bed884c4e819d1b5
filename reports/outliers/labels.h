/* What the members of a fleet are called. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

/*
 * Replaces each path by what the regex finds in its file name, or failing that in all of it: the
 * first group, or else the whole match. The labels must come out distinct.
 */
bool labels_extract(const char *regex, string_list *paths, struct arena *arena, struct error *err);

/* Sorted labels as "0-16,18-63,master". */
void labels_append_ranges(const string_list *labels, struct buffer *text);
