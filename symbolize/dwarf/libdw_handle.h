/*
 * A libdw handle that sees only the bytes it is given, through an ELF file made up in memory.
 * Left to itself, libdw decompresses sections that nobody reads, and opens whatever path a file
 * names for its dwz file, be it a FIFO. Through this handle it finds no such link. It would also
 * open .dwo files, but only when asked for the "sub DIE" of a unit, which nothing here may do.
 */
#pragma once

#include <elfutils/libdw.h>

#include "symbolize/dwarf/sections.h"

/* A zeroed one is empty. Not thread-safe, and neither is anything that libdw returns from it. */
struct libdw_handle {
	Dwarf *dwarf;
	Elf *elf;
	struct stub_elf *image;
};

/* The bytes must outlive the handle; the set need not. On failure nothing is held. */
bool libdw_handle_init(struct libdw_handle *handle, const struct section_set *set,
		       struct error *err);
void libdw_handle_deinit(struct libdw_handle *handle);
