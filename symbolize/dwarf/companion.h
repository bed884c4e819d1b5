/* A further file that holds part of a binary's DWARF: a .dwo, a .dwp or a dwz file. */
#pragma once

#include "base/interner.h"
#include "symbolize/dwarf/sections.h"
#include "symbolize/elf/finder.h"

/* A zeroed one is empty. */
struct companion {
	struct elf_file *file;
	struct sections sections;
};

/* Errors name the path. On failure nothing is held. */
bool companion_open(struct companion *companion, const char *path, enum section_flavor flavor,
		    struct error *err);
void companion_deinit(struct companion *companion);

/*
 * Adds to `places` the existing files that `owner` may mean by this path: beside the owner, in the
 * symfs, and at the path itself, which starts from the owner's folder if it is relative.
 */
void companion_add_places(struct interner *places, const char *path, const struct elf_file *owner,
			  struct finder *finder);
