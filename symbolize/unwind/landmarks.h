/* Code that often has no CFI, but is known on sight: the ends of a stack, and signal returns. */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

/*
 * Finds sigreturn trampolines and the routines that threads begin in. The address is that of an
 * instruction that `was_interrupted`, or else one less than a return address. Without a find, the
 * rule is left alone.
 */
bool landmark_find_rule(const struct code *code, uint64_t elf_vaddr, bool was_interrupted,
			struct rule *rule);

/* Whether the address is in the few instructions that a process begins with. */
bool landmark_is_entry(const struct code *code, uint64_t elf_vaddr);

/* For an interrupted instruction at which a frame pointer would skip the caller. */
bool landmark_find_frame_edge(const struct code *code, uint64_t elf_vaddr, struct rule *rule);

/* Finds an x86 system call instruction at the address, or just before it. */
bool landmark_find_system_call(const struct code *code, uint64_t elf_vaddr, uint64_t *found);

/* While a handler runs, the kernel's frame record is this far above the trampoline's sp. */
enum { ARM64_SIGNAL_RECORD_AT = 4688 };

/* Knows arm64's signal frame by its contents, for when the vDSO's code is not at hand. */
bool landmark_find_signal_frame(struct stack_copy *stack, uint64_t sp, struct rule *rule);
