#include "symbolize/elf/load_map.h"

#include <gelf.h>

#include "base/numbers.h"

enum { MAX_SEGMENTS = 1024, SMALLEST_PAGE = 4 << 10, LARGEST_PAGE = 64 << 10 };

struct load_extent {
	uint64_t file_offset;
	uint64_t size;
	uint64_t elf_vaddr;
};

typedef ARRAY(GElf_Phdr) segment_list;

static bool read_segments(Elf *elf, segment_list *segments, struct error *err)
{
	size_t count;

	if (elf_getphdrnum(elf, &count) != 0)
		return error_set(err, ERROR_CORRUPT, "program headers: %s", elf_errmsg(-1));
	if (count > MAX_SEGMENTS)
		return error_set(err, ERROR_UNSUPPORTED, "more than the limit of %d segments",
				 MAX_SEGMENTS);
	for (int i = 0; i < (int)count; i++) {
		GElf_Phdr segment;
		if (!gelf_getphdr(elf, i, &segment))
			return error_set(err, ERROR_CORRUPT, "program headers: %s", elf_errmsg(-1));
		if (segment.p_type != PT_LOAD)
			continue;
		if (!segment.p_align || !powerof2(segment.p_align))
			segment.p_align = 1;
		array_push(segments, segment);
	}
	return true;
}

/* eu-strip leaves the program headers as they were; objcopy empties and moves the segments. */
static bool offsets_are_lost(const segment_list *segments)
{
	array_for_each (segment, segments)
		if ((segment->p_flags & PF_X) && segment->p_filesz < segment->p_memsz)
			return true;
	return false;
}

/*
 * Does again what the linker did: a segment lies at the first offset after the previous one that is
 * congruent to its address. A writable segment ends the chain, since its size on disk is not known.
 */
static void restore_offsets(segment_list *segments)
{
	uint64_t end = 0;

	for (size_t i = 0; i < segments->count; i++) {
		GElf_Phdr *segment = &segments->items[i];
		segment->p_offset = end + ((segment->p_vaddr - end) & (segment->p_align - 1));
		segment->p_filesz = segment->p_memsz;
		end = segment->p_offset + segment->p_filesz;
		if (segment->p_flags & PF_W)
			segments->count = i + 1;
	}
}

static void add_extent(struct load_map *map, uint64_t file_offset, uint64_t size, uint64_t vaddr)
{
	array_push(&map->extents, (struct load_extent){ file_offset, size, vaddr });
}

static void add_segments(struct load_map *map, const segment_list *segments)
{
	array_for_each (segment, segments)
		if (segment->p_flags & PF_X)
			add_extent(map, segment->p_offset, segment->p_filesz, segment->p_vaddr);

	array_for_each (extent, &map->extents)
		array_push(&map->code_segments, *extent);

	/* A mapping starts at a page boundary, which lld leaves inside the previous segment. */
	array_for_each (segment, segments) {
		uint64_t lead = segment->p_offset & (segment->p_align - 1);
		if (segment->p_flags & PF_X)
			add_extent(map, segment->p_offset - lead, lead, segment->p_vaddr - lead);
	}

	array_for_each (segment, segments)
		if (!(segment->p_flags & PF_X))
			add_extent(map, segment->p_offset, segment->p_filesz, segment->p_vaddr);
}

/* The files of `perf inject --jit` have no segment, or one that misses the end of the code. */
static void add_code_sections(struct load_map *map, Elf *elf)
{
	size_t limit = map->extents.count + MAX_SEGMENTS;
	GElf_Shdr header;

	for (Elf_Scn *section = elf_nextscn(elf, NULL); section && map->extents.count < limit;
	     section = elf_nextscn(elf, section))
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
		    header.sh_type == SHT_PROGBITS)
			add_extent(map, header.sh_offset, header.sh_size, header.sh_addr);
}

bool load_map_init(struct load_map *map, Elf *elf, bool debug_only, struct error *err)
{
	segment_list segments = { 0 };
	bool intact = read_segments(elf, &segments, err);
	GElf_Ehdr header;

	*map = (struct load_map){ 0 };
	if (intact) {
		if (debug_only && offsets_are_lost(&segments))
			restore_offsets(&segments);
		add_segments(map, &segments);
		add_code_sections(map, elf);
		map->has_fixed_addresses = gelf_getehdr(elf, &header) && header.e_type == ET_EXEC;
	}
	array_free(&segments);
	return intact;
}

void load_map_deinit(struct load_map *map)
{
	array_free(&map->extents);
	array_free(&map->code_segments);
}

bool load_map_offset_to_vaddr(const struct load_map *map, uint64_t file_offset, uint64_t *elf_vaddr)
{
	array_for_each (extent, &map->extents) {
		if (file_offset >= extent->file_offset &&
		    file_offset - extent->file_offset < extent->size) {
			*elf_vaddr = extent->elf_vaddr + (file_offset - extent->file_offset);
			return true;
		}
	}
	return false;
}

/* The whole pages that hold a segment. */
static struct load_extent pages_of(const struct load_extent *segment, uint64_t page)
{
	uint64_t lead = segment->file_offset % page;

	return (struct load_extent){ .file_offset = segment->file_offset - lead,
				     .size = roundup(lead + segment->size, page),
				     .elf_vaddr = segment->elf_vaddr - lead };
}

static bool lies_in_segment(const struct load_map *map, const struct code_mapping *mapping)
{
	array_for_each (segment, &map->code_segments) {
		struct load_extent pages = pages_of(segment, SMALLEST_PAGE);
		uint64_t skipped = mapping->file_offset - pages.file_offset;

		if (skipped < pages.size && mapping->size <= pages.size - skipped)
			return true;
	}
	return false;
}

/* A mapping of a segment's exact size is that segment. Of two such, neither can be chosen. */
static uint64_t offset_by_size(const struct load_map *map, const struct code_mapping *mapping)
{
	uint64_t all_bits = mapping->start | mapping->size | mapping->file_offset;
	uint64_t found = mapping->file_offset;
	size_t matches = 0;

	array_for_each (segment, &map->code_segments) {
		bool is_counted = false;

		for (uint64_t page = SMALLEST_PAGE; page <= LARGEST_PAGE && all_bits % page == 0;
		     page *= 4) {
			struct load_extent pages = pages_of(segment, page);
			if (pages.size != mapping->size)
				continue;
			if (pages.file_offset == mapping->file_offset)
				return mapping->file_offset;
			if (!is_counted)
				found = pages.file_offset;
			is_counted = true;
		}
		matches += is_counted;
	}
	return matches == 1 ? found : mapping->file_offset;
}

/* Packagers move code within the file, but neither change its addresses nor its size. */
uint64_t load_map_find_mapping(const struct load_map *map, const struct code_mapping *mapping)
{
	array_for_each (segment, &map->code_segments)
		if (map->has_fixed_addresses &&
		    mapping->start < segment->elf_vaddr + segment->size &&
		    segment->elf_vaddr < mapping->start + mapping->size)
			return segment->file_offset + (mapping->start - segment->elf_vaddr);
	return lies_in_segment(map, mapping) ? mapping->file_offset : offset_by_size(map, mapping);
}
