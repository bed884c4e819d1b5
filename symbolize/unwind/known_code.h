/*
 * Recognizes, by their instructions, routines that often lack CFI: stack roots and signal returns.
 */
#pragma once

#include "symbolize/unwind/code.h"
#include "symbolize/unwind/rule.h"

/*
 * Finds sigreturn trampolines and thread start routines. The address is that of an interrupted
 * instruction, or else one less than a return address. Leaves the rule unchanged if it finds
 * neither.
 */
bool known_code_find_rule(const struct code *code, uint64_t elf_vaddr, bool was_interrupted,
			  struct unwind_rule *rule);

/* Whether the address is where clone, a fiber's trampoline or Go ends the stack's first function.
 */
bool known_code_is_thread_exit(const struct code *code, uint64_t return_addr);
bool known_code_is_fiber_exit(const struct code *code, uint64_t return_addr);
bool known_code_is_goexit(const struct code *code, uint64_t return_addr);

/*
 * Whether an indirect call is followed by a trap, or by passing its result to another function. In
 * code without CFI, that is a hand-written trampoline or one of musl's start routines.
 */
bool known_code_never_returns(const struct code *code, uint64_t return_addr);

/* glibc calls main and each thread's function from routines that end the thread in a loop. */
bool known_code_has_exit_loop(const struct code *code, uint64_t start, uint64_t end);
/* Whether it is the __libc_start_main of a static program. */
bool known_code_is_called_by_entry(const struct code *code, uint64_t function);

/* Whether the address is in the few instructions that a process begins with. */
bool known_code_is_entry(const struct code *code, uint64_t elf_vaddr);

/* For an instruction in a prologue or at a return, where the frame pointer is the caller's. */
bool known_code_find_frameless_rule(const struct code *code, uint64_t elf_vaddr,
				    struct unwind_rule *rule);

/* Finds an x86 system call instruction at the address, or just before it. */
bool known_code_find_system_call(const struct code *code, uint64_t elf_vaddr, uint64_t *found);

/* While a handler runs, the kernel's frame record is this far above the trampoline's sp. */
enum { ARM64_SIGNAL_RECORD_AT = 4688 };

/* Recognizes arm64's signal frame by its contents, for when the vDSO's code is missing. */
bool known_code_find_signal_frame(struct stack_copy *stack, uint64_t sp, struct unwind_rule *rule);
