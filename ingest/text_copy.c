/*
 * munmap is not recorded, so a library's code may be long gone when a JIT takes its addresses. Only
 * the alignment of huge pages tells a copy from that. The executable is never unloaded.
 */
#include "ingest/text_copy.h"

#include "base/numbers.h"
#include "base/str.h"

enum { HUGE_PAGE = 2 << 20, MAX_SEGMENTS_SEARCHED = 16 };

static bool is_file_code(const struct mapping *mapping)
{
	return mapping && mapping->binary->kind == BINARY_FILE && !mapping->is_data;
}

static bool is_huge(const struct mapping *mapping)
{
	return (mapping->start | mapping->end) % HUGE_PAGE == 0;
}

/* Files in hugetlbfs have no build id, and are mapped from their start. */
static bool may_be_copy(const struct mapping *mapping)
{
	const struct recorded_binary *binary = mapping->binary;

	return binary->kind == BINARY_ANONYMOUS ||
	       (binary->kind == BINARY_FILE && is_huge(mapping) && !mapping->file_offset &&
		(str_ends_with(binary->path, " (deleted)") || strstr(binary->path, "huge")));
}

static bool is_copy_of(const struct mapping *copy, const struct mapping *code,
		       const struct recorded_binary *program)
{
	if (!is_file_code(code) || code->binary == copy->binary)
		return false;
	if (code->start <= copy->start && copy->end <= code->end)
		return is_huge(copy) || code->binary == program;
	/* The copy may be rounded outward. */
	return code->binary == program && is_huge(copy) &&
	       copy->start >= code->start - code->start % HUGE_PAGE &&
	       copy->end - HUGE_PAGE < code->end;
}

static bool covers_code(const struct address_space *space, const struct recorded_binary *program,
			const struct mapping *copy)
{
	uint64_t address = copy->start;

	for (int i = 0; i < (is_huge(copy) ? MAX_SEGMENTS_SEARCHED : 1) && address < copy->end;
	     i++) {
		struct map_segment segment = address_space_find(space, address);

		if (is_copy_of(copy, segment.mapping, program))
			return true;
		address = segment.end;
	}
	return false;
}

/*
 * A recorder that attaches later lists what is left of the file's code on either side of the copy,
 * from the lowest address up.
 */
static void join_with_piece_below(const struct address_space *space,
				  const struct recorded_binary *program, struct mapping *mapping)
{
	bool is_upper_piece = is_file_code(mapping) && mapping->file_offset;

	if (mapping->is_data || mapping->start % HUGE_PAGE)
		return;
	const struct mapping *below = address_space_find(space, mapping->start - 1).mapping;
	if (!below || below->is_data || below->end != mapping->start)
		return;

	uint64_t size = below->end - below->start;
	if (is_upper_piece && may_be_copy(below) && is_huge(below) &&
	    size <= mapping->file_offset) {
		mapping->start -= size;
		mapping->file_offset -= size;
	} else if (below->binary == program && may_be_copy(mapping) && is_huge(mapping)) {
		uint64_t end = mapping->end;

		*mapping = *below;
		mapping->end = end;
	}
}

bool text_copy_adjust(const struct address_space *space, const struct recorded_binary *program,
		      struct mapping *mapping)
{
	if (may_be_copy(mapping) && covers_code(space, program, mapping))
		return false;
	join_with_piece_below(space, program, mapping);
	return true;
}
