/* What the walker asks of a binary's unwind table. Safe from any thread. */
#pragma once

#include "symbolize/unwind/rule.h"
#include "symbolize/unwind/unwind.h"

/* NULL without a file, and for an unknown instruction set. */
const struct abi *unwind_table_abi(const struct unwind_table *table);
/* False when there is only a debug file, which lacks .eh_frame and the instructions. */
bool unwind_table_has_code(const struct unwind_table *table);

/*
 * The rule for the instruction that `was_interrupted`, or else for the last byte of a call. It
 * belongs to the table, and may be RULE_UNKNOWN.
 */
const struct unwind_rule *unwind_table_rule(struct unwind_table *table, uint64_t elf_vaddr,
					    bool was_interrupted);

/* Likewise, from following the code to its return. For an address that has no other rule. */
const struct unwind_rule *unwind_table_followed_rule(struct unwind_table *table, uint64_t elf_vaddr,
						     bool was_interrupted);

/* Whether a function could return to the address. True when the table has no code to check. */
bool unwind_table_is_return_addr(const struct unwind_table *table, uint64_t elf_vaddr);
