/*
 * EXIDX is made for exceptions, so it is right at calls but not in a prologue or an epilogue, where
 * samples land too. There the instructions ahead are simulated, up to a return or to a point at
 * which the table applies.
 */
#pragma once

#include "symbolize/unwind/exidx.h"

/* The rule at an interrupted instruction inside the entry. False when it stays unknown. */
bool arm_lookahead_find_rule(const struct code *code, const struct exidx_entry *entry,
			     uint64_t elf_vaddr, struct unwind_rule *rule);
