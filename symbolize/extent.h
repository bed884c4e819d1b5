/* How far a location reaches, so that one lookup can stand for a whole function. */
#pragma once

#include "symbolize/locate.h"

/* Bytes on either side of an address. */
struct extent {
	uint64_t before;
	uint64_t after;
};

/* All addresses within it have this location, as far as the map goes. It may understate. */
struct extent extent_of(const struct location *location, struct image *image,
			const struct mapping *mapping, uint64_t runtime_addr);
