/* The places in which debuggers expect a separate debug file. `root` is a symfs or "/". */
#pragma once

#include "symbolize/elf/search.h"

/* .build-id trees, /usr/lib/debug and the other paths wanted. Does nothing without a build id. */
void debug_trees_search(struct file_search *search, const char *root, const char *recorded_path);

struct debug_link {
	const char *name; /* a base name */
	uint32_t crc;
};

/* False for a NULL file, and for one without a link. */
bool debug_link_of(const struct elf_file *file, struct debug_link *link);
/* In the folder of `path`, and in .debug below it. */
void debug_link_search_beside(struct file_search *search, const struct debug_link *link,
			      const char *path);
/* Beside the recorded path, and in the same folder under /usr/lib/debug. */
void debug_link_search_below(struct file_search *search, const struct debug_link *link,
			     const char *root, const char *recorded_path);
