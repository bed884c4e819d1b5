/* Code that often has no CFI, but is known on sight: the ends of a stack, and signal returns. */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

/*
 * `pc` is the ELF address at which the frame goes on: a return address, or an instruction that
 * `was_interrupted`. Finds sigreturn trampolines and the routines that threads begin in.
 */
bool landmark_find_rule(const struct code *code, uint64_t pc, bool was_interrupted,
			struct rule *rule);

/* Whether the address is in the few instructions that a process begins with. */
bool landmark_is_entry(const struct code *code, uint64_t elf_vaddr);

/* Knows arm64's signal frame by its contents, for when the vDSO's code is not at hand. */
bool landmark_find_signal_frame(struct stack_copy *stack, uint64_t sp, struct rule *rule);
