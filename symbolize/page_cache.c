#include "symbolize/page_cache.h"

#include <string.h>

enum {
	PAGE_SIZE = 1 << PAGE_BITS,
	FIRST_WORD_CAPACITY = 32 << 10,
	/* 8 MiB, for 64 MiB of code. Past that it starts afresh. */
	WORDS_LIMIT = 2 << 20,
	/* The page within an image takes the rest of a key; kernel pages lose only sign bits. */
	IMAGE_TAG_BITS = 19,
};

void page_cache_init(struct page_cache *cache)
{
	cache->word_count = GRANULES_PER_PAGE;
	cache->word_capacity = FIRST_WORD_CAPACITY;
	cache->words = mem_table(cache->word_capacity * sizeof(uint32_t));
}

void page_cache_deinit(struct page_cache *cache)
{
	free(cache->words);
	map_deinit(&cache->table_by_page);
}

static void make_room(struct page_cache *cache)
{
	if (cache->word_capacity == WORDS_LIMIT) {
		page_cache_deinit(cache);
		memset(cache->translations, 0, sizeof(cache->translations));
		page_cache_init(cache);
		return;
	}

	uint32_t *old = cache->words;
	cache->word_capacity *= 4;
	cache->words = mem_table(cache->word_capacity * sizeof(*old));
	memcpy(cache->words, old, cache->word_count * sizeof(*old));
	free(old);
}

static bool make_key(uint32_t space_id, const struct region *region, uint64_t page_start,
		     uint64_t *key)
{
	int64_t page = (int64_t)(page_start - region->bias) / PAGE_SIZE;
	int64_t reach = (int64_t)1 << (63 - IMAGE_TAG_BITS);
	uint64_t tag = (uint64_t)region->image_tag << 1 | !!(space_id & SPACE_HAS_GENERATED_CODE);

	*key = (uint64_t)page << IMAGE_TAG_BITS | tag;
	return !(tag >> IMAGE_TAG_BITS) && -reach <= page && page < reach;
}

bool page_cache_translate(struct page_cache *cache, uint32_t space_id, const struct region *region,
			  uint64_t runtime_addr)
{
	uint64_t page = runtime_addr >> PAGE_BITS;
	uint64_t start = page << PAGE_BITS;
	struct page_translation *translation =
		&cache->translations[page_cache_slot(space_id, page)];
	uint64_t key;

	if (translation->page == page && translation->space_id == space_id && translation->table)
		return true;
	if (region->bias % PAGE_SIZE || !region_holds(region, start) ||
	    !region_holds(region, start + PAGE_SIZE - 1) ||
	    !make_key(space_id, region, start, &key))
		return false;

	if (cache->word_count == cache->word_capacity)
		make_room(cache);
	uint64_t *table = map_at(&cache->table_by_page, key);
	if (!*table) {
		*table = cache->word_count;
		cache->word_count += GRANULES_PER_PAGE;
	}
	*translation = (struct page_translation){ page, space_id, (uint32_t)*table };
	return true;
}

void page_cache_fill(struct page_cache *cache, uint32_t space_id, uint64_t runtime_addr,
		     struct extent extent, uint32_t frame)
{
	size_t slot = page_cache_slot(space_id, runtime_addr >> PAGE_BITS);
	uint32_t *table = cache->words + cache->translations[slot].table;
	uint64_t offset = runtime_addr % PAGE_SIZE;
	uint64_t start = saturating_sub(offset, extent.before);
	uint64_t end = offset + MIN(extent.after, PAGE_SIZE - 1 - offset) + 1;

	/* A word describes the start of its granule, so skip one that the extent enters midway. */
	for (uint64_t at = roundup(start, GRANULE_SIZE); at < end; at += GRANULE_SIZE)
		table[at / GRANULE_SIZE] =
			frame << COVERED_BITS | (uint32_t)MIN(end - at, (uint64_t)GRANULE_SIZE);
}
