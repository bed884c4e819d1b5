/* Walks a copied user stack, using call frame information reduced to cached rules. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arch.h"
#include "symbolize/elf/elf_file.h"
#include "symbolize/truncation.h"

/* The unwind data of one binary. Threads share it. */
struct unwind_table;

/* Not 0, which in CFI marks a function that the linker discarded. */
enum { GENERATED_CODE_VADDR = 0x1000 };

struct generated_cfi {
	enum arch machine; /* the kernel's */
	bool is_32_bit;
	bool swap;
	const uint8_t *eh_frame; /* as if it followed the code, at the next multiple of 8 */
	size_t eh_frame_size;
	uint64_t code_size;
};

/* Either file may be NULL. Both are borrowed and must outlive the table. Reads lazily. */
struct unwind_table *unwind_table_create(const struct elf_file *runtime,
					 const struct elf_file *debug);
/* The .eh_frame that a JIT published for one function, which lies at GENERATED_CODE_VADDR. */
struct unwind_table *unwind_table_create_generated(const struct generated_cfi *cfi);
void unwind_table_destroy(struct unwind_table *table);

/* Whether the table has a rule for the address. */
bool unwind_table_covers(struct unwind_table *table, uint64_t elf_vaddr);

/* The range [start, end) of the function around the address, as its unwind data has it; or zeros.
 */
bool unwind_table_find_function(struct unwind_table *table, uint64_t elf_vaddr, uint64_t *start,
				uint64_t *end);

enum root_call {
	ROOT_CALL_UNKNOWN, /* the table lacks the code, or its instruction set is not studied */
	ROOT_CALL_NONE,
	ROOT_CALL_TO_PROGRAM, /* a process, thread or fiber starts here */
	ROOT_CALL_TO_RUNTIME, /* the same, but the callee is more of the C library's start-up code
			       */
};

/*
 * Whether a stack begins with the call that covers the address, for code without names. An address
 * from a frame-pointer chain `may_be_stray`, and counts only if it is the last byte of a call.
 */
enum root_call unwind_table_root_call(struct unwind_table *table, uint64_t elf_vaddr,
				      bool may_be_stray);

enum code_kind {
	CODE_UNMAPPED, /* or mapped, but not executable */
	CODE_MISSING_BINARY,
	CODE_GENERATED, /* JIT code without unwind data, walked by frame pointers */
	CODE_IN_TABLE,
};

/* A range of a process's memory in which runtime_addr - bias is an address in the table. */
struct code_range {
	enum code_kind kind;
	uint64_t start;
	uint64_t end;
	uint64_t bias;
	struct unwind_table *table;
};

/* The result covers the address, and holds until the next call. */
typedef const struct code_range *code_locator(void *context, uint64_t runtime_addr);

/* A sample's user state, in the recording's byte order and with no alignment. */
struct user_state {
	enum arch machine;	  /* the kernel's; the process may still be 32-bit */
	uint64_t abi;		  /* PERF_SAMPLE_REGS_ABI_* */
	uint64_t register_mask;	  /* perf's numbering */
	const uint8_t *registers; /* a u64 for each bit of the mask */
	const uint8_t *stack;	  /* from the stack pointer up */
	size_t stack_size;	  /* the valid bytes */
	size_t stack_capacity;	  /* what the recorder asked for; less is valid at a stack's top */
	uint64_t pac_mask;	  /* arm64: the signature bits, or 0 if not recorded */
	bool swap;
};

struct unwound_frame {
	/*
	 * Points into the sampled or interrupted instruction or, for a caller, at the last byte of
	 * its call. A signal trampoline made no call, so its frame points at its first byte.
	 */
	uint64_t runtime_addr;
	uint64_t stack_pointer;
};

struct unwound_stack {
	struct unwound_frame *frames; /* leaf first; belongs to the unwinder until its next call */
	size_t depth;
	enum truncation truncation;
};

/* One thread's caches. Tables must outlive the unwinders that used them. */
struct unwinder;

struct unwinder *unwinder_create(void);
void unwinder_destroy(struct unwinder *unwinder);

/*
 * The depth is 0 only when the registers lack the instruction pointer. That is a truncation, unless
 * the sample has no user registers at all, as in a kernel thread.
 */
struct unwound_stack unwinder_walk(struct unwinder *unwinder, const struct user_state *state,
				   code_locator *locate, void *context);

/*
 * For arm64 frame-pointer chains. If CFI shows that the return address is still in LR at
 * `leaf_addr`, gives that address without its signature. False on other machines, and when LR was
 * not recorded.
 */
bool unwinder_caller_in_link_register(struct unwinder *unwinder, const struct user_state *state,
				      uint64_t leaf_addr, code_locator *locate, void *context,
				      uint64_t *return_addr);

/* Completes cut stacks from earlier, deeper ones. Feed it every stack, in time order. */
struct stitcher;

struct stitcher *stitcher_create(void);
void stitcher_destroy(struct stitcher *stitcher);
/*
 * `thread` tells threads apart, and must change when one execs or its tid is reused. If the stack
 * is completed or lengthened, its frames belong to the stitcher until the next call.
 */
void stitcher_complete(struct stitcher *stitcher, uint64_t thread, struct unwound_stack *stack);
