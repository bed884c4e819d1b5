/*
 * Writing into a binary_cache. Nothing lands outside it, since no ".." and no symbolic link is
 * followed below its root, and a file appears whole or not at all.
 */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "base/error.h"

struct cache_folder {
	int fd;
};

/* The folder must exist. Waits for any other writer of it. Errors leave the path to the caller. */
bool cache_folder_open(struct cache_folder *folder, const char *path, struct error *err);
void cache_folder_close(struct cache_folder *folder);

enum cache_policy {
	CACHE_KEEP,    /* another file at the path stays */
	CACHE_EXTEND,  /* it is replaced only by a longer version of itself, such as a JIT map */
	CACHE_REPLACE, /* another file at the path is replaced */
};

struct cache_content {
	const void *bytes;
	size_t size;
	enum cache_policy policy;
	bool is_private; /* for its owner only */
};

enum cache_result {
	CACHE_ADDED,
	CACHE_PRESENT, /* the same bytes were there */
	CACHE_BLOCKED, /* by another file, a link or a path that is too long; err says which */
	CACHE_FAILED,  /* as on a full disk; likewise */
};

enum cache_result cache_folder_put(const struct cache_folder *folder, const char *path,
				   const struct cache_content *content, struct error *err);
