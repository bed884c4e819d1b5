#include "symbolize/code_index.h"

enum {
	PAGE_SIZE = 1 << PAGE_BITS,
	SMALLEST_BLOCK = 128 << 10,
	LARGEST_BLOCK = 32 << 20,
};

/* The smallest block that has all of the region, or else the largest. */
static uint64_t block_size_for(const struct region *region)
{
	uint64_t first = region->start - region->bias;
	uint64_t size = SMALLEST_BLOCK;

	while (size < LARGEST_BLOCK && (first ^ (first + region->size - 1)) >= size)
		size *= 2;
	return size;
}

static struct code_window make_window(struct code_index *index, uint32_t space_id,
				      const struct region *region, uint64_t page_start)
{
	uint64_t block_size = block_size_for(region);
	uint64_t in_block = (page_start - region->bias) % block_size;
	uint64_t in_region = page_start - region->start;
	uint64_t before = MIN(in_block, in_region) / PAGE_SIZE * PAGE_SIZE;
	uint64_t after =
		MIN(block_size - in_block, region->size - in_region) / PAGE_SIZE * PAGE_SIZE;
	struct code_block block = {
		.start = page_start - region->bias - in_block,
		.size = block_size,
		.image_tag = region->image_tag,
		.has_generated_code = space_id & SPACE_HAS_GENERATED_CODE,
	};
	code_word *table = code_tables_get(index->tables, block);

	if (!table)
		return (struct code_window){ 0 };
	return (struct code_window){ .start = page_start - before,
				     .size = (uint32_t)(before + after),
				     .space_id = space_id,
				     .words = table + (in_block - before) / GRANULE_SIZE };
}

const struct code_window *code_index_open(struct code_index *index, uint32_t space_id,
					  const struct region *region, uint64_t runtime_addr)
{
	struct code_window *window = code_index_slot(index, space_id, runtime_addr);
	uint64_t page_start = runtime_addr - runtime_addr % PAGE_SIZE;

	if (window->space_id == space_id && code_window_holds(window, runtime_addr))
		return window;
	if (region->bias % PAGE_SIZE || !region_holds(region, page_start) ||
	    !region_holds(region, page_start + PAGE_SIZE - 1))
		return NULL;
	/* A region has many pages, and the next one is likely to be in the same window. */
	if (index->last_made.space_id != space_id ||
	    !code_window_holds(&index->last_made, runtime_addr))
		index->last_made = make_window(index, space_id, region, page_start);
	*window = index->last_made;
	return window->size ? window : NULL;
}

void code_window_fill(const struct code_window *window, uint64_t runtime_addr, struct extent extent,
		      uint32_t frame)
{
	uint64_t in_page = runtime_addr % PAGE_SIZE;
	uint64_t offset = runtime_addr - window->start;
	uint64_t start = offset - MIN(extent.before, in_page);
	uint64_t end = offset + MIN(extent.after, PAGE_SIZE - 1 - in_page) + 1;

	/* A word describes the start of its granule, so skip one that the extent enters midway. */
	for (uint64_t at = roundup(start, GRANULE_SIZE); at < end; at += GRANULE_SIZE)
		atomic_store_explicit(&window->words[at / GRANULE_SIZE],
				      frame << COVERED_BITS |
					      (uint32_t)MIN(end - at, (uint64_t)GRANULE_SIZE),
				      memory_order_release);
}
