/* Where each part of an ELF file is loaded: translates file offsets to ELF addresses. */
#pragma once

#include <libelf.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* Executable memory that a process mapped from a file. */
struct code_mapping {
	uint64_t start;
	uint64_t size;
	uint64_t file_offset;
};

/* A zeroed one is empty. */
struct load_map {
	ARRAY(struct load_extent) extents; /* the first that holds an offset counts */
	ARRAY(struct load_extent) code_segments;
	bool has_fixed_addresses; /* a program that is not position-independent */
};

/* For a debug-only file, the offsets are those of the file that it was split from. */
bool load_map_init(struct load_map *map, Elf *elf, bool debug_only, struct error *err);
void load_map_deinit(struct load_map *map);

bool load_map_offset_to_vaddr(const struct load_map *map, uint64_t file_offset,
			      uint64_t *elf_vaddr);

/*
 * The offset in this file of the mapping's first byte. It is not the recorded offset when the file
 * that ran was another form of the build, in which a tool such as patchelf had moved the code.
 */
uint64_t load_map_find_mapping(const struct load_map *map, const struct code_mapping *mapping);
