/*
 * A binary as one recording sees it: the files that were found for it, and what that recording's
 * samples did to it. Symbols, unwind rules and DWARF belong to the binary store. Each part is
 * loaded by the first thread that needs it, so a binary that no sample hits is never opened.
 */
#pragma once

#include "symbolize/dwarf/debug_info.h"
#include "symbolize/symbolizer.h"
#include "symbolize/unwind/unwind.h"

struct image {
	struct symbolizer *symbolizer;
	const struct recorded_binary *binary;
	const char *shown_path;
	struct build_id build_id;
	struct build_id_text build_id_text;
	const struct embedded_file *embedded; /* or NULL */
	uint32_t frame_flags;

	/* Set by the passes that count, for the warnings. */
	atomic_bool was_hit;
	atomic_bool lacked_name;
	/* For anonymous memory: the perf map and the jitdump in which its names were sought. */
	struct image *_Atomic naming_map;
	struct image *_Atomic naming_dump;

	struct once build_path_once;
	const char *build_path; /* see build_paths.h */

	struct once embedded_once;
	struct symtab *embedded_symbols;

	struct once files_once;
	struct binary_files files;
	bool is_unverified; /* taken from this machine, with no build id to check it by */

	struct once unwind_once;
	struct unwind_table *unwind_table;

	struct once symbols_once;
	const struct symtab *symbols;
	struct symtab *own_symbols; /* the same, if they are not the store's */
	char *plain_path;	    /* of the JIT map, jitdump or dex file that was read */
	char *symbol_problem;	    /* why a file that was found gave no names */
	enum error_kind symbol_error;

	struct once jitdump_once;
	struct jitdump *jitdump;
	atomic_bool lacked_clock; /* a reused address could not be named: the clocks differ */

	bool expands_all_functions; /* into their inlined calls; set between passes */
	struct once dwarf_files_once;
	struct binary_files
		dwarf_files; /* from a second search, if the first did not ask for DWARF */

	struct once debug_once;
	struct debug_info *debug_info;
	char *debug_problem;
};

/* Creates it on first use. It belongs to the symbolizer. */
struct image *symbolizer_image(struct symbolizer *symbolizer, const struct recorded_binary *binary);
/* The image of the perf-PID.map of a process. */
struct image *symbolizer_symbol_map(struct symbolizer *symbolizer, int32_t pid);
/* The kernel's own image, for recordings that lack its map. */
struct image *symbolizer_kernel_image(struct symbolizer *symbolizer);
void image_destroy(struct image *image);

/* Each may return NULL, for nothing found. */
const struct symtab *image_embedded_symbols(struct image *image);
const struct symtab *image_symbols(struct image *image);
const struct symbol *image_symbol_at(struct image *image, uint64_t elf_vaddr);
const struct jitdump *image_jitdump(struct image *image);
struct debug_info *image_debug_info(struct image *image);
/* It downloads nothing. */
const struct elf_file *image_dwarf_file(struct image *image);
struct unwind_table *image_unwind_table(struct image *image);
/* For the kernel, its vmlinux. Never NULL. */
const struct binary_files *image_files(struct image *image);

static inline bool image_is_dex(const struct image *image)
{
	return image->embedded && image->embedded->kind == EMBEDDED_DEX;
}
