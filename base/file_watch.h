/* Tells whether a file still has the bytes that it had when it was opened. */
#pragma once

#include <stdint.h>
#include <time.h>

#include "base/error.h"

/* A zeroed one watches nothing. */
struct file_watch {
	uint64_t size;
	struct timespec modified;
	uint64_t hash_of_ends;
};

/* Anything but a regular file cannot change behind its reader, and is not watched. */
struct file_watch file_watch_start(int fd);
/* A file that has only grown passes, as one does that is still being recorded. */
bool file_watch_check(const struct file_watch *watch, int fd, struct error *err);
