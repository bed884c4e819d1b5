/* One worker's cache of which image is mapped at an address, for each address space. */
#pragma once

#include "symbolize/locate.h"

struct region {
	uint32_t space_id; /* not a pointer, which a later space could reuse */
	uint64_t start;
	uint64_t size;		       /* 0 in an unused entry */
	uint64_t bias;		       /* see locate_bias */
	const struct mapping *mapping; /* NULL, as is the image, in a gap */
	struct image *image;
	uint32_t image_tag; /* the binary's index + 1; 0 in a gap */
	bool has_code_range;
	struct code_range code; /* for the unwinder, made when it first asks */
};

enum { REGION_CACHE_BITS = 11 };

/* Start zeroed but for the symbolizer. */
struct regions {
	struct symbolizer *symbolizer;
	struct region cache[1 << REGION_CACHE_BITS];
};

static inline bool region_holds(const struct region *region, uint64_t runtime_addr)
{
	return runtime_addr - region->start < region->size;
}

/* The result holds until the next call. */
struct region *regions_find(struct regions *regions, const struct address_space *space,
			    uint64_t runtime_addr);
const struct code_range *regions_find_code(struct regions *regions,
					   const struct address_space *space,
					   uint64_t runtime_addr);
