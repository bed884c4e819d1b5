/* What a recording's header says, in simpleperf's words. */
#pragma once

#include "ingest/header.h"
#include "lib/simpleperf/source.h"

/* The recording has been scanned to its end. */
void recording_describe(struct header *header, struct source_description *description);
