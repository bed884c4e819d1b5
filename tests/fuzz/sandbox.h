/*
 * A folder that the targets work in. Paths in an input lead nowhere else, so a run is quick and
 * does not depend on the host. It has a binary_cache if $FUZZ_SYMFS names one, by absolute path.
 */
#pragma once

#include <stddef.h>

/* The folder vanishes at exit. */
void sandbox_enter(void);

/* Replaces the one input file, and gives its path. */
const char *sandbox_input(const void *bytes, size_t size);
/* For other files in it. The caller frees the result. */
char *sandbox_path(const char *name);

/* Runs a report command, given as words between single spaces, on the file. It may well fail. */
void sandbox_report(const char *command, const char *path);
