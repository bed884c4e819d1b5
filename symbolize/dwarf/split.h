/*
 * With -gsplit-dwarf, a binary keeps only a skeleton of each unit, with its addresses and lines.
 * The rest lies in a .dwo file, or in the one .dwp package that holds them all.
 */
#pragma once

#include "symbolize/dwarf/companion.h"
#include "symbolize/dwarf/die.h"
#include "symbolize/dwarf/libdw_handle.h"

/* Where split units are looked for. Set the first three, which are borrowed; zero the rest. */
struct split_source {
	const struct elf_file *binary;
	const struct section_set *sections; /* the binary's */
	struct finder *finder;		    /* may change between calls */
	bool has_searched_packages;
	ARRAY(struct companion) packages;
	char *package_problem;
};

void split_source_deinit(struct split_source *source);

/* A zeroed one is empty. */
struct split_unit {
	Dwarf_Die die;
	const char *path; /* of the file that it came from */
	struct libdw_handle handle;
	struct companion dwo;
};

bool is_skeleton(Dwarf_Die *unit);

/* Takes only a unit of the same build. The source must outlive it. On failure nothing is held. */
bool split_unit_init(struct split_unit *unit, struct split_source *source, Dwarf_Die skeleton,
		     struct error *err);
void split_unit_deinit(struct split_unit *unit);
