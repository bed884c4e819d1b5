/* The text of `perf script`, or of `perfsift samples`, as a source. */
#pragma once

#include "profile/profile.h"
#include "profile/sources/line_stream.h"

/* Reads all lines, which are borrowed. NULL on failure. */
struct profile *script_open(struct line_stream *lines, const struct context *context,
			    struct error *err);
