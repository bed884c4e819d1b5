/* One worker's way from an address to its frames: the caches, and what fills them on a miss. */
#pragma once

#include "symbolize/code_index.h"
#include "symbolize/generated_code.h"
#include "symbolize/roots.h"

struct address_lookup {
	struct symbolizer *symbolizer;
	struct frame_roles *roles;
	uint32_t unmapped_frames[2]; /* in user space, and in the kernel */
	struct frame_cache frame_cache;
	struct generated_code generated;
	struct regions regions;
	struct code_index index;
};

/* It must be zeroed already, but for `roles` and the index's tables, which are borrowed. */
void address_lookup_init(struct address_lookup *lookup, struct symbolizer *symbolizer,
			 struct processes *processes, bool records_hits);
void address_lookup_deinit(struct address_lookup *lookup);

/* An address of a sample that the code index does not know. */
struct missed_address {
	uint64_t address;
	uint32_t space_id;
	bool in_kernel;
	bool may_be_in_execve; /* so that the maps may still be the old program's */
	const struct raw_sample *sample;
	const struct task *task;
};

/* Gives a resolution, as in frame_cache.h, and caches it where it can. */
uint32_t address_lookup_resolve(struct address_lookup *lookup, const struct missed_address *miss);
