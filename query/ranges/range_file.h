/* The range files of docs/spans.md: CSV, plain or from Nsight Systems. */
#pragma once

#include "base/error.h"
#include "base/interner.h"

/* In nanoseconds on the file's own clock, closed at both ends. */
struct range_row {
	int64_t start;
	int64_t end;
	uint32_t name;
	int32_t tid; /* -1 for every thread */
};

typedef ARRAY(struct range_row) range_rows;

/* Zeroed is empty. */
struct range_file {
	range_rows rows; /* at least one, once it is read */
	struct interner names;
};

/* Errors name the path and the line. On failure nothing is held. */
bool range_file_load(struct range_file *file, const char *path, struct error *err);
/* The same for bytes that are already read. Errors leave the name to the caller. */
bool range_file_from_memory(struct range_file *file, const void *bytes, size_t size,
			    struct error *err);
void range_file_deinit(struct range_file *file);
