/* The effects of one binary's instructions, each decoded once. Not thread-safe. */
#pragma once

#include "base/map.h"
#include "symbolize/unwind/code.h"
#include "symbolize/unwind/effect.h"

/* Start with { code }, which is borrowed. */
struct effect_cache {
	const struct code *code;
	struct decoder *decoder;
	struct map index_by_address; /* plus one */
	ARRAY(struct effect) effects;
};

/* Before each use. False for other machines, and without Capstone. It may forget all indexes. */
bool effect_cache_prepare(struct effect_cache *cache);
void effect_cache_deinit(struct effect_cache *cache);

/* Its index among the effects. Where there is no code, the transfer is unknown. */
size_t effect_cache_find(struct effect_cache *cache, uint64_t elf_vaddr);
