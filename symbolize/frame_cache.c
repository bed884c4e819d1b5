#include "symbolize/frame_cache.h"

#include "base/hash.h"
#include "symbolize/aliases.h"

/* The cache starts small, for small recordings, and grows while it keeps missing. */
enum { PAIR_BITS_MIN = 11, PAIR_BITS_MAX = 17 };
enum { LOCATION_SLOTS = 1 << 11, IDENTITY_WORDS = 8 };

/* A recent location's frame, which spares the frame table's lock. */
struct cached_location {
	uint64_t identity[IDENTITY_WORDS];
	uint32_t frame;
};

static size_t entry_count(const struct frame_cache *cache)
{
	return (size_t)2 << (64 - cache->shift);
}

static void insert(struct frame_cache *cache, struct cached_address entry)
{
	struct cached_address *pair = frame_cache_pair(cache, entry.image_tag, entry.address);

	pair[1] = pair[0];
	pair[0] = entry;
}

static void resize(struct frame_cache *cache, unsigned pair_bits)
{
	struct cached_address *old = cache->entries;
	size_t old_count = old ? entry_count(cache) : 0;

	cache->shift = 64 - pair_bits;
	cache->entries = mem_table(entry_count(cache) * sizeof(*old));
	while (old_count--)
		if (old[old_count].image_tag)
			insert(cache, old[old_count]);
	free(old);
}

void frame_cache_init(struct frame_cache *cache, struct symbolizer *symbolizer, bool records_hits)
{
	*cache = (struct frame_cache){ .symbolizer = symbolizer, .records_hits = records_hits };
	cache->locations = mem_zeroed(LOCATION_SLOTS, sizeof(*cache->locations));
	resize(cache, PAIR_BITS_MIN);
}

void frame_cache_deinit(struct frame_cache *cache)
{
	free(cache->entries);
	array_free(&cache->expansions);
	map_deinit(&cache->expansion_by_hash);
	free(cache->locations);
	array_free(&cache->expands_by_frame);
	array_free(&cache->source);
	buffer_deinit(&cache->name);
	buffer_deinit(&cache->aliases);
}

static void record_hit(const struct frame_cache *cache, const struct location *location)
{
	if (!cache->records_hits)
		return;
	location->image->was_hit = true;
	if (!location->symbol)
		location->image->lacked_name = true;
}

/* Strings from symbol tables and DWARF never move, so their addresses can stand for them. */
static uint32_t frame_of_source(struct frame_cache *cache, const struct location *location,
				const struct source_frame *source)
{
	uint64_t identity[IDENTITY_WORDS] = {
		(uintptr_t)location->image,	(uintptr_t)location->symbol,
		(uintptr_t)location->all_names, location->elf_start,
		(uintptr_t)source->file,	location->nameless_start,
		location->nameless_address,	map_pair(source->line, location->frame_flags)
	};
	struct cached_location *cached =
		&cache->locations[hash_bytes(identity, sizeof(identity)) % LOCATION_SLOTS];

	if (memcmp(cached->identity, identity, sizeof(identity)) == 0)
		return cached->frame;

	struct frame_key key = location_frame(location, &cache->name);
	key.file = source->file;
	key.line = source->line;
	key.aliases = aliases_of(location, &cache->aliases);
	record_hit(cache, location);
	memcpy(cached->identity, identity, sizeof(identity));
	return cached->frame = frame_table_add(cache->symbolizer->frames, key);
}

uint32_t frame_cache_frame_of(struct frame_cache *cache, const struct location *location)
{
	return frame_of_source(cache, location, &(struct source_frame){ 0 });
}

/* Keeps the last list in `expansions`, or drops it in favour of an equal earlier one. */
static uint32_t intern_list(struct frame_cache *cache, size_t start)
{
	const uint32_t *lists = cache->expansions.items;
	size_t size = (cache->expansions.count - start) * sizeof(*lists);
	uint64_t *known_plus_one =
		map_at(&cache->expansion_by_hash, hash_bytes(lists + start, size));

	if (*known_plus_one && memcmp(lists + *known_plus_one - 1, lists + start, size) == 0)
		cache->expansions.count = start;
	else
		*known_plus_one = start + 1;
	return (uint32_t)(*known_plus_one - 1) | RESOLUTION_IS_LIST;
}

static uint32_t expand(struct frame_cache *cache, const struct location *outermost,
		       bool keeps_inlined)
{
	const struct naming *naming = frame_table_naming(cache->symbolizer->frames);
	size_t count = cache->source.count;
	size_t start = cache->expansions.count;

	array_push(&cache->expansions, 0);
	for (size_t i = keeps_inlined ? 0 : count - 1; i < count; i++) {
		struct source_frame source = cache->source.items[i];
		struct location location = *outermost;

		/* An inlined call's file tells whether it is a standard library's. */
		if (!naming->keeps_lines)
			source =
				(struct source_frame){ .function = source.function,
						       .file = i + 1 < count ? source.file : NULL };
		/* The outermost function keeps its symbol's name, as without DWARF. */
		if (i + 1 < count || !location.symbol) {
			location.symbol = source.function;
			location.all_names = NULL;
			location.elf_start = 0;
		}
		location.frame_flags |= i + 1 < count ? FRAME_INLINED : 0;
		array_push(&cache->expansions, frame_of_source(cache, &location, &source));
		cache->expansions.items[start]++;
	}
	if (cache->expansions.items[start] > 1)
		return intern_list(cache, start);
	cache->expansions.count = start;
	return cache->expansions.items[start + 1];
}

bool frame_cache_expands(struct frame_cache *cache, struct image *image, uint32_t function)
{
	enum { UNTESTED, NO, YES };
	const struct symbolizer *symbolizer = cache->symbolizer;

	if (image->expands_all_functions || !symbolizer->expands_function)
		return image->expands_all_functions;

	array_extend(&cache->expands_by_frame, function + 1);
	uint8_t *known = &cache->expands_by_frame.items[function];
	if (*known == UNTESTED)
		*known = symbolizer->expands_function(
				 frame_table_get(symbolizer->frames, function)) ?
				 YES :
				 NO;
	return *known == YES && image_debug_info(image);
}

static uint32_t resolve(struct frame_cache *cache, const struct region *region,
			uint64_t runtime_addr)
{
	struct location location = locate(region->image, region->mapping, runtime_addr);
	struct debug_info *debug_info = NULL;
	bool keeps_inlined =
		frame_table_naming(cache->symbolizer->frames)->keeps_inlined ||
		(location.symbol && frame_cache_expands(cache, location.image,
							frame_cache_frame_of(cache, &location)));
	uint64_t elf_vaddr;

	if ((keeps_inlined || cache->symbolizer->needs_debug_info) &&
	    location.image == region->image)
		debug_info = image_debug_info(region->image);
	if (debug_info && locate_vaddr(region->image, region->mapping, runtime_addr, &elf_vaddr)) {
		debug_info_lookup(debug_info, elf_vaddr, &cache->source);
		if (cache->source.count)
			return expand(cache, &location, keeps_inlined);
	}
	return frame_cache_frame_of(cache, &location);
}

void frame_cache_insert(struct frame_cache *cache, const struct region *region,
			uint64_t runtime_addr, uint32_t resolution)
{
	if (++cache->misses > entry_count(cache) / 2 && 64 - cache->shift < PAIR_BITS_MAX)
		resize(cache, 64 - cache->shift + 2);
	insert(cache, (struct cached_address){ runtime_addr - region->bias, region->image_tag,
					       resolution });
}

uint32_t frame_cache_resolve(struct frame_cache *cache, const struct region *region,
			     uint64_t runtime_addr)
{
	uint32_t resolution;

	if (!frame_cache_find(cache, region, runtime_addr, &resolution)) {
		resolution = resolve(cache, region, runtime_addr);
		frame_cache_insert(cache, region, runtime_addr, resolution);
	}
	return resolution;
}
