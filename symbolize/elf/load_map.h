/* Where each part of an ELF file is loaded: translates file offsets to ELF addresses. */
#pragma once

#include <libelf.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* A zeroed one is empty. */
struct load_map {
	ARRAY(struct load_extent) extents; /* the first that holds an offset counts */
};

/* For a debug-only file, the offsets are those of the file that it was split from. */
bool load_map_init(struct load_map *map, Elf *elf, bool debug_only, struct error *err);
void load_map_deinit(struct load_map *map);

bool load_map_offset_to_vaddr(const struct load_map *map, uint64_t file_offset,
			      uint64_t *elf_vaddr);
