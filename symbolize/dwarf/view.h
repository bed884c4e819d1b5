/*
 * A libdw handle that sees only the bytes it is given, through an ELF file made up in memory.
 * Left to itself, libdw decompresses sections that nobody reads, and opens whatever path a file
 * names for its dwz file, be it a FIFO. Through a view it finds no such link. It would also open
 * .dwo files, but only when asked for the "sub DIE" of a unit, which nothing here may do.
 */
#pragma once

#include <elfutils/libdw.h>

#include "symbolize/dwarf/sections.h"

/* A zeroed one is empty. Not thread-safe, and neither is anything that libdw returns from it. */
struct view {
	Dwarf *dwarf;
	Elf *elf;
	struct view_image *image;
};

/* The bytes must outlive the view; the set need not. On failure nothing is held. */
bool view_init(struct view *view, const struct section_set *set, struct error *err);
void view_deinit(struct view *view);
