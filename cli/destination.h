/* Where the path of an output leads, and whether what is there may be replaced. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* A file, or an open descriptor such as /dev/stderr. */
struct destination {
	/* In one spelling, after all symbolic links. It need not exist. NULL for a descriptor. */
	char *file;
	int descriptor; /* one of this process; -1 for a file, or for another process's */
};

/* NULL and "-" are standard output. The caller frees `file`. */
struct destination destination_of(const char *path);
bool destination_is_standard(const char *path);

/* Fails if the path is one of the inputs, or the recording inside one that is a folder. */
bool destination_spares_inputs(const char *path, const string_list *inputs, struct error *err);
/* Fails if the path holds a recording, or a snapshot unless another is to take its place. */
bool destination_spares_profiles(const char *path, bool is_for_snapshot, struct error *err);
