/* An address range with a name. */
#pragma once

#include <stdint.h>

struct symbol {
	uint64_t start;
	const char *name; /* as stored: not demangled */
	uint32_t size;
	/*
	 * Of several symbols at one address, the highest is kept. Ties go as in perf: to fewer
	 * leading underscores, then the longer name, then the one added first. A frozen table
	 * reuses the field to find the aliases.
	 */
	uint32_t rank;
};

/* An ELF symbol's rank is the sum of these, which follows perf's choice among aliases. */
enum { RANK_GLOBAL = 1, RANK_NOT_WEAK = 2, RANK_TYPED = 4, RANK_SIZED = 8 };
