/* Creates the symbolizer of a recording, and destroys it with all that it has loaded. */
#pragma once

#include "symbolize/symbolizer.h"

/* `folder` is where the recording lies, or NULL. The header must be frozen. */
struct symbolizer *symbolizer_create(struct header *header, const char *folder,
				     const struct symbol_options *options,
				     struct frame_table *frames, struct binary_store *binaries);
void symbolizer_destroy(struct symbolizer *symbolizer);
