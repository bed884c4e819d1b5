/* Folded stacks from any profiler as a source. */
#pragma once

#include "profile/profile.h"
#include "profile/sources/line_stream.h"

/* Takes over the lines, none of which has been read. NULL on failure. */
struct profile *folded_open(const struct line_stream *lines, const struct context *context,
			    struct error *err);
