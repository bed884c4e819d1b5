/* The machine code of one function and its source lines, from a binary or from a jitdump. */
#pragma once

#include "symbolize/code/site.h"
#include "symbolize/runtime/jitdump_code.h"

/* Longer code is not disassembled. */
enum { FUNCTION_CODE_SIZE_MAX = 4 << 20 };

/* It holds as long as the symbolizer. */
struct function_code {
	struct image *image;
	const struct elf_file *file; /* that has the bytes; or NULL */
	/* Unless `has_bounds`, the caller may move `end` to anywhere within `bytes`. */
	uint64_t start;
	uint64_t end;
	bool has_bounds;
	struct cursor bytes; /* from `start` on; none are left if they were not found */
	enum arch arch;
	bool is_in_file;
	const struct jitdump *dump; /* that has the bytes; or NULL */
	struct jit_function jit;
	struct warning problem; /* why there are no bytes */
	struct arena arena;
};

/* Of the function around the site. If its bounds are unknown, it starts at the site. */
void function_code_init(struct function_code *code, const struct code_site *site);
void function_code_deinit(struct function_code *code);

/* Equal for the same code in several recordings. */
uint64_t function_code_identity(const struct function_code *code);

/* As debug_info_lookup. */
void function_code_find_lines(const struct function_code *code, uint64_t address,
			      source_frames *frames);
/* Why a function whose bytes were found has no lines. */
struct warning function_code_why_no_lines(const struct function_code *code);
