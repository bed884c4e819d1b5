/* ELF files written by the tests, with exactly the code and unwind data that a case needs. */
#pragma once

#include "base/buffer.h"
#include "tests/symbolize/unwind/process.h"

enum { TOY_TEXT = 0x1000, TOY_EXIDX = 0x3000, TOY_EXTAB = 0x3800, TOY_SIZE = 0x4000 };

struct bytes {
	const void *data;
	size_t size;
};

#define BYTES(...)                                         \
	((struct bytes){ (const uint8_t[]){ __VA_ARGS__ }, \
			 sizeof((const uint8_t[]){ __VA_ARGS__ }) })
#define NO_BYTES ((struct bytes){ "", 0 })

/* Set the options, add the contents, then open it. */
struct toy_binary {
	enum arch arch;
	bool swap;
	const char *cfi_section; /* ".eh_frame" by default, or ".debug_frame" */
	bool is_debug_only;
	bool is_library; /* needs another */
	uint64_t entry;
	struct bytes debug_data; /* for .gnu_debugdata */

	uint8_t memory[TOY_SIZE];
	size_t exidx_size;
	struct buffer cfi;
};

void toy_put(struct toy_binary *toy, uint64_t elf_vaddr, struct bytes bytes);
void toy_put_word(struct toy_binary *toy, uint64_t elf_vaddr, uint32_t word);

/*
 * A function's CFI. It starts from the state at a call, and has a code factor of 1 and a data
 * factor of minus the word size.
 */
void toy_describe(struct toy_binary *toy, uint64_t start, uint64_t size, struct bytes program);
void toy_describe_signal_return(struct toy_binary *toy, uint64_t start, uint64_t size,
				struct bytes program);
/* In the order of their functions. */
void toy_add_exidx(struct toy_binary *toy, uint64_t start, uint32_t word);

/* Both release what the toy holds. */
struct buffer toy_write(struct toy_binary *toy);
struct elf_file *toy_open(struct toy_binary *toy);

/* Where toy_start puts things. */
enum { TOY_BASE = 0x400000, TOY_JIT = 0x600000, TOY_MISSING = 0x700000, TOY_SP = 0x7ff00000 };

/*
 * A process that maps the toy, some generated code and a missing binary. It was interrupted at an
 * ELF address of the toy.
 */
struct process *toy_start(struct toy_binary *toy, uint64_t elf_vaddr);
void toy_jump(struct process *process, uint64_t runtime_addr);

/* The walk gives exactly these frames, as offsets from TOY_BASE, and this truncation. */
#define assert_walk(process, truncation, ...)                              \
	check_walk(process, truncation, (const uint64_t[]){ __VA_ARGS__ }, \
		   COUNT_OF(((const uint64_t[]){ __VA_ARGS__ })), __FILE__, __LINE__)
void check_walk(struct process *process, enum truncation truncation, const uint64_t *frames,
		size_t depth, const char *file, int line);
