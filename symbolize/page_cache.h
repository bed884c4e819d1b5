/*
 * The resolver's first-level cache: from a runtime address to a frame in two loads, as a CPU's TLB
 * and page tables would do it.
 *
 * A page of an image has a table with a word for each 32 bytes of code, filled a function at a
 * time. Code that runs together lies together, so the words in use share few cache lines, where a
 * hash of single addresses would scatter them. Processes that map one image share its tables.
 */
#pragma once

#include "base/map.h"
#include "symbolize/extent.h"
#include "symbolize/regions.h"

enum {
	PAGE_BITS = 12,
	GRANULE_BITS = 5,
	GRANULE_SIZE = 1 << GRANULE_BITS,
	GRANULES_PER_PAGE = 1 << (PAGE_BITS - GRANULE_BITS),
	/* A word has a frame id above these bits, and in them how many bytes the frame covers. */
	COVERED_BITS = GRANULE_BITS + 1,
	TRANSLATION_COUNT = 1 << 13,
};
_Static_assert(FRAMES_LIMIT <= 1 << (32 - COVERED_BITS), "a frame id must fit in a word");

/*
 * A bit of a space id, for a process whose runtime may name code that a file does not. Its pages
 * get tables apart from other processes', so that it can leave nameless code out of them.
 */
#define SPACE_HAS_GENERATED_CODE ((uint32_t)1 << 31)

struct page_translation {
	uint64_t page;
	uint32_t space_id;
	uint32_t table; /* the index of its first word; table 0 stays blank */
};

/* Each worker has its own. */
struct page_cache {
	uint32_t *words;
	size_t word_count;
	size_t word_capacity;
	struct map table_by_page; /* keyed by image and page within it */
	struct page_translation translations[TRANSLATION_COUNT];
};

/* It must be zeroed already. */
void page_cache_init(struct page_cache *cache);
void page_cache_deinit(struct page_cache *cache);

static inline size_t page_cache_slot(uint32_t space_id, uint64_t page)
{
	/* Neighbouring pages get neighbouring slots; the upper bits keep libraries apart. */
	return (page + (page >> 13) * 2731 + space_id * 1237) % TRANSLATION_COUNT;
}

static inline bool page_cache_find(const struct page_cache *cache, uint32_t space_id,
				   uint64_t runtime_addr, uint32_t *frame)
{
	uint64_t page = runtime_addr >> PAGE_BITS;
	const struct page_translation *translation =
		&cache->translations[page_cache_slot(space_id, page)];
	uint32_t word = cache->words[translation->table +
				     (runtime_addr >> GRANULE_BITS) % GRANULES_PER_PAGE];

	*frame = word >> COVERED_BITS;
	return translation->page == page && translation->space_id == space_id &&
	       runtime_addr % GRANULE_SIZE < word % (1 << COVERED_BITS);
}

/* Makes the address's page known in this space. False if the region is not made of whole pages. */
bool page_cache_translate(struct page_cache *cache, uint32_t space_id, const struct region *region,
			  uint64_t runtime_addr);
/* Call only after page_cache_translate has succeeded for the same address. */
void page_cache_fill(struct page_cache *cache, uint32_t space_id, uint64_t runtime_addr,
		     struct extent extent, uint32_t frame);
