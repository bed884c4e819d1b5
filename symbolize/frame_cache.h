/*
 * One worker's cache from a single address to its frames, for addresses that the code index cannot
 * hold. It is keyed by image rather than by process, so an address is looked up once however many
 * processes map it.
 */
#pragma once

#include "base/map.h"
#include "symbolize/regions.h"

/* A resolution is a frame id, or with this bit the start of a list of them in `expansions`. */
#define RESOLUTION_IS_LIST ((uint32_t)1 << 31)

struct cached_address {
	uint64_t address;
	uint32_t image_tag;
	uint32_t resolution;
};
_Static_assert(sizeof(struct cached_address) == 16, "four entries to a cache line");

struct frame_cache {
	struct symbolizer *symbolizer;
	bool records_hits; /* marks the images that it resolves in, for the warnings */

	struct cached_address *entries; /* two-way sets, the newer entry first */
	unsigned shift;
	size_t misses;

	ARRAY(uint32_t) expansions; /* each list is its length, then frame ids from the leaf */
	struct map expansion_by_hash;
	struct cached_location *locations;
	ARRAY(uint8_t) expands_by_frame;
	source_frames source;
	struct buffer name;
	struct buffer aliases;
};

void frame_cache_init(struct frame_cache *cache, struct symbolizer *symbolizer, bool records_hits);
void frame_cache_deinit(struct frame_cache *cache);

static inline struct cached_address *frame_cache_pair(const struct frame_cache *cache,
						      uint32_t image_tag, uint64_t address)
{
	uint64_t hash = (address + ((uint64_t)image_tag << 32)) * 0x9e3779b97f4a7c15;
	return &cache->entries[(hash >> cache->shift) * 2];
}

/* Here and in the next two functions, the region must have an image. */
static inline bool frame_cache_find(const struct frame_cache *cache, const struct region *region,
				    uint64_t runtime_addr, uint32_t *resolution)
{
	uint64_t address = runtime_addr - region->bias;
	const struct cached_address *entry = frame_cache_pair(cache, region->image_tag, address);

	entry += entry->address != address || entry->image_tag != region->image_tag;
	*resolution = entry->resolution;
	return entry->address == address && entry->image_tag == region->image_tag;
}

void frame_cache_insert(struct frame_cache *cache, const struct region *region,
			uint64_t runtime_addr, uint32_t resolution);
/* Returns the cached resolution, or looks the address up and caches it. */
uint32_t frame_cache_resolve(struct frame_cache *cache, const struct region *region,
			     uint64_t runtime_addr);

/* The frame of a location that depends on more than its address, so is not cached by it. */
uint32_t frame_cache_frame_of(struct frame_cache *cache, const struct location *location);
/* Whether a function's inlined calls are wanted even though the naming does not keep them. */
bool frame_cache_expands(struct frame_cache *cache, struct image *image, uint32_t function);
