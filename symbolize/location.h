/* The function that an address lies in. */
#pragma once

#include "symbolize/image.h"

struct location {
	struct image *image; /* which need not be the one that was mapped */
	const char *symbol;  /* NULL when unresolved; lives as long as the symbolizer */
	const char *module;  /* to add to the name as simpleperf does, or NULL */
	uint32_t frame_flags;
};
