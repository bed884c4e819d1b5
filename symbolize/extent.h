/* The range of addresses that share a location, so that one lookup can stand for a whole function.
 */
#pragma once

#include "symbolize/locate.h"

/* Bytes on either side of an address. */
struct extent {
	uint64_t before;
	uint64_t after;
};

/* Every address of the mapping within it has this location. It may be smaller than the truth. */
struct extent extent_of(const struct location *location, struct image *image,
			const struct mapping *mapping, uint64_t runtime_addr);
