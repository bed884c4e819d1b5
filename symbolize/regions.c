#include "symbolize/regions.h"

#include "base/hash.h"

enum { CACHE_GRANULE_BITS = 17 };

static void fill(struct regions *regions, struct region *region, const struct address_space *space,
		 uint64_t runtime_addr)
{
	struct map_segment segment = address_space_find(space, runtime_addr);

	*region = (struct region){ address_space_id(space), segment.start,
				   segment.end - segment.start, .mapping = segment.mapping };
	if (!segment.mapping)
		return;
	region->image = symbolizer_image(regions->symbolizer, segment.mapping->binary);
	region->image_tag = segment.mapping->binary->index + 1;
	region->bias = locate_bias(region->image, segment.mapping);
}

struct region *regions_find(struct regions *regions, const struct address_space *space,
			    uint64_t runtime_addr)
{
	uint32_t id = address_space_id(space);
	/* Two-way associative, since small neighbours such as the vDSO and ld.so collide. */
	size_t index = hash_u64(id + (runtime_addr >> CACHE_GRANULE_BITS << 40)) %
		       COUNT_OF(regions->cache);
	struct region *first = &regions->cache[index & ~(size_t)1];
	struct region *second = first + 1;

	if (first->space_id == id && region_holds(first, runtime_addr))
		return first;
	if (second->space_id == id && region_holds(second, runtime_addr))
		return second;
	*second = *first;
	fill(regions, first, space, runtime_addr);
	return first;
}

static struct code_range make_code_range(const struct region *region, uint64_t runtime_addr)
{
	struct code_range code = { CODE_UNMAPPED, region->start, region->start + region->size };
	struct image *image = region->image;
	uint64_t elf_vaddr;

	if (!image || region->mapping->is_data)
		return code;
	code.table = image_unwind_table(image);
	if (!code.table) {
		code.kind = image->frame_flags & FRAME_JIT ? CODE_GENERATED : CODE_MISSING_BINARY;
	} else if (locate_vaddr(image, region->mapping, runtime_addr, &elf_vaddr)) {
		code.kind = CODE_IN_TABLE;
		code.bias = runtime_addr - elf_vaddr;
	} else {
		/* Padding after a segment. It says nothing of the rest of the map. */
		code = (struct code_range){ CODE_UNMAPPED, runtime_addr, runtime_addr + 1 };
	}
	return code;
}

const struct code_range *regions_find_code(struct regions *regions,
					   const struct address_space *space, uint64_t runtime_addr)
{
	struct region *region = regions_find(regions, space, runtime_addr);

	if (!region->has_code_range) {
		region->code = make_code_range(region, runtime_addr);
		region->has_code_range = region->code.start == region->start &&
					 region->code.end == region->start + region->size;
	}
	return &region->code;
}
