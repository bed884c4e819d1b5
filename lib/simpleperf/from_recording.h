/* Samples from a recording of simpleperf or perf. */
#pragma once

#include "ingest/input.h"
#include "lib/simpleperf/source.h"

/* Takes over the input, which is the file at `path`. Borrows the tables. */
struct simpleperf_source *source_from_recording(struct input *input, const char *path,
						struct id_tables *tables, struct error *err);
