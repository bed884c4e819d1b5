/* A binary's instructions and unwind segments by ELF address. Read-only, so threads share it. */
#pragma once

#include "base/array.h"
#include "base/cursor.h"
#include "symbolize/elf/elf_file.h"
#include "symbolize/unwind/abi.h"

struct code_segment {
	const uint8_t *bytes;
	uint64_t elf_vaddr;
	uint64_t size;
	bool is_executable;
};

/* A zeroed one holds nothing. */
struct code {
	const struct abi *abi;
	bool swap;
	ARRAY(struct code_segment) segments;
	struct code_segment eh_frame_header;
	struct code_segment exidx;
	uint64_t entry; /* where a process starts; 0 in a library */
};

/* Borrows the file, which must hold its code. */
void code_init(struct code *code, const struct elf_file *file);
void code_deinit(struct code *code);

/* Both cursors run to the end of the segment, and start failed if none holds the address. */
struct cursor code_data_at(const struct code *code, uint64_t elf_vaddr);
struct cursor code_instructions_at(const struct code *code, uint64_t elf_vaddr);

/* Whether a call instruction ends just before the address, which has no Thumb bit. */
bool code_follows_call(const struct code *code, uint64_t elf_vaddr);
/* On x86, whether that call has a fixed target, and which. */
bool code_find_direct_call(const struct code *code, uint64_t return_addr, uint64_t *callee);
