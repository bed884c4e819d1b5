/* A made-up process for the unwinder to walk: its mappings, registers and stack. */
#pragma once

#include "base/array.h"
#include "symbolize/unwind/unwind.h"
#include "tests/support/scratch.h"

enum { PERF_REGISTER_COUNT = 33, STACK_CAPACITY = 8192 };

/* Register numbers of perf. */
enum { PERF_X86_BX = 1, PERF_X86_BP = 6, PERF_X86_SP = 7, PERF_X86_IP = 8 };
enum { PERF_ARM_R7 = 7, PERF_ARM_R11 = 11, PERF_ARM_SP = 13, PERF_ARM_LR = 14, PERF_ARM_PC = 15 };
enum { PERF_ARM64_FP = 29, PERF_ARM64_LR = 30, PERF_ARM64_SP = 31, PERF_ARM64_PC = 32 };

struct process {
	struct user_state state; /* its two pointers are set for each walk */
	uint64_t registers[PERF_REGISTER_COUNT];
	uint8_t stack[STACK_CAPACITY];
	ARRAY(struct code_range) ranges;
	ARRAY(struct elf_file *) files;
	struct unwinder *unwinder;
	size_t times_located;
};

/* Has all the registers of a process of that kind, and a full copy of zeros. */
struct process *process_create(enum arch arch);
#define AUTO_PROCESS __attribute__((cleanup(process_destroy_at)))
void process_destroy_at(struct process **process);

void process_map(struct process *process, enum code_kind kind, uint64_t start, uint64_t size);
/* Maps ELF address 0 at `start`, and takes over the files, of which either may be NULL. */
void process_map_files(struct process *process, uint64_t start, struct elf_file *runtime,
		       struct elf_file *debug);

/* Writes a word of the process's size and byte order, at an offset from the stack pointer. */
void process_poke(struct process *process, size_t offset, uint64_t word);

/* The copy is a block of its exact size, so that a sanitizer sees a read past it. */
struct unwound_stack process_walk(struct process *process);
bool process_caller_in_link_register(struct process *process, uint64_t *return_addr);
