/* One CSV report over all recordings, put together from the file of each. */
#pragma once

#include <stdio.h>

#include "base/error.h"

struct recording_csv {
	const char *recording;
	const char *path;
};

/* Adds the first column `recording`. Columns go by name, since they may depend on the recording. */
bool joined_csv_write(const struct recording_csv *files, size_t count, FILE *out,
		      struct error *err);
