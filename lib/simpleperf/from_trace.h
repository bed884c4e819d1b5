/* Samples from simpleperf's protobuf trace, which has names but no runtime addresses. */
#pragma once

#include "ingest/input.h"
#include "lib/simpleperf/source.h"

/* Takes over the input. Borrows the tables. */
struct simpleperf_source *source_from_trace(struct input *input, struct id_tables *tables,
					    struct error *err);
