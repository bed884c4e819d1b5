/* Building the paths at which files are looked for. The caller frees every string. */
#pragma once

#include "base/build_id.h"

/* The path taken from `root` as if that were "/": no ".." climbs out of it. */
char *path_inside(const char *root, const char *path);
/* Up to and with the last slash; "" without one. */
char *path_folder(const char *path);
/* Without the " (deleted)" that the kernel adds to a file that was unlinked while mapped. */
char *path_undeleted(const char *path);

/* The base name, without the "memfd:" before the name of a file in memory. It points into the path.
 */
const char *path_file_name(const char *path);

/* ROOT/.build-id/ab/cdef...SUFFIX */
char *path_in_build_id_tree(const char *root, const struct build_id_text *id, const char *suffix);

/* Forty digits, as the NDK and older versions of perf write any id. */
struct build_id_text padded_id(const struct build_id *id);

/* An id that ends in zeros may have been padded, so there are up to four ways to write it. */
struct id_variants {
	struct build_id_text items[4];
	size_t count;
};

struct id_variants id_variants_of(const struct build_id *id);
