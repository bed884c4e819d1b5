/*
 * Caches one binary's compiled rules by address. One entry covers a whole row of CFI, which saves
 * most calls to libdw. A zeroed store is empty. Not thread-safe.
 */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "symbolize/unwind/rule.h"

/* The kinds of frame to which a rule applies. */
enum { FOR_CALLS = 1 << 0, FOR_INTERRUPTED = 1 << 1 };

struct rule_store {
	struct interner rules;
	struct map block_index; /* from an address's block number to an index + 1 */
	ARRAY(struct row_block) blocks;
	size_t row_count;
};

void rule_store_deinit(struct rule_store *store);

/* The results belong to the store and never move. NULL when there is none. */
const struct unwind_rule *rule_store_find(const struct rule_store *store, uint64_t elf_vaddr,
					  unsigned frames);
const struct unwind_rule *rule_store_add(struct rule_store *store, uint64_t elf_vaddr,
					 uint64_t size, unsigned frames,
					 const struct unwind_rule *rule) NEVER_NULL;
