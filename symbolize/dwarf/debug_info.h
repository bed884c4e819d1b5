/* One recording's use of a binary's DWARF: lookups, and the files and problems that they met. */
#pragma once

#include "symbolize/dwarf/dwarf_reader.h"

struct debug_info;

/*
 * The file and the finder are borrowed and must outlive the result. A .dwo or dwz file is looked
 * for beside the file, in the symfs and at its recorded path, a dwz file also by its id, and the
 * package of "game" or "game.debug" as "game.dwp" beside it. NULL, with the cause, if it is
 * damaged.
 */
struct debug_info *debug_info_create(const struct elf_file *debug, struct finder *finder,
				     struct error *err);
void debug_info_destroy(struct debug_info *info);

/*
 * Replaces *frames: the innermost inlined call first, the real function last; empty when DWARF
 * says nothing of the address. Safe from any thread, and the same whatever was asked before.
 */
void debug_info_lookup(struct debug_info *info, uint64_t elf_vaddr, source_frames *frames);
/* If several functions start at the address, appends their names. Safe from any thread too. */
void debug_info_folded_functions(struct debug_info *info, uint64_t elf_vaddr, string_list *names);

/* Of a file that the lookup of this address has given. */
struct source_checksum debug_info_checksum(struct debug_info *info, uint64_t elf_vaddr,
					   const char *file);

/* Neither of these may be called while another thread is in a lookup. */

/* Why some lookups came back short (damage, a missing .dwo or dwz file), or NULL. */
const char *debug_info_problem(const struct debug_info *info);
/* Paths of the .dwo, .dwp and dwz files that lookups have read, sorted. They belong to info. */
string_list debug_info_companions(const struct debug_info *info);
