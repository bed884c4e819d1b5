/* Where an address lies by simpleperf's rules: in which file, at which address, in which symbol. */
#pragma once

#include "ingest/address_space.h"
#include "symbolize/location.h"

struct placement {
	struct location location; /* without an image if nothing is mapped there */
	uint64_t vaddr_in_file;
	uint64_t symbol_addr; /* these two are 0 without a symbol */
	uint64_t symbol_len;
};

/* The segment holds the address. A JIT-compiled method stays where it ran. */
struct placement placement_of(struct symbolizer *symbolizer, const struct map_segment *segment,
			      uint64_t runtime_addr);
/* Code in a process's perf map counts as mapped, in whole pages. False if none is there. */
bool placement_map_of_symbols(struct symbolizer *symbolizer, int32_t pid, uint64_t runtime_addr,
			      struct mapping *mapping);
/* Moves a JIT-compiled Java method to its dex file, if one has it. */
void placement_merge_java_method(struct placement *placement);
