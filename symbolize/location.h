/* The function that an address lies in. */
#pragma once

#include "symbolize/image.h"

struct location {
	struct image *image; /* which need not be the one that was mapped */
	const char *symbol;  /* NULL when unresolved; lives as long as the symbolizer */
	const char *module;  /* to add to the name as simpleperf does, or NULL */
	uint32_t frame_flags;
	const char *const *all_names; /* as symtab_all_names gives them */
	uint64_t elf_start; /* of the function, if an ELF file has a symbol for it; else 0 */
	/* For code without a name, as far as --unresolved asks. Each is 0 when unknown. */
	uint64_t nameless_start;
	uint64_t nameless_end;
	uint64_t nameless_address;
};
