/* One machine instruction at a time, through Capstone, for any supported machine on any host. */
#pragma once

#include "base/arch.h"
#include "symbolize/code/capstone_library.h"
#include "symbolize/code/instruction.h"

/* For one thread at a time. */
struct decoder;

enum decoder_syntax {
	SYNTAX_INTEL, /* x86 operands come destination first, as ARM's do */
	SYNTAX_ATT,   /* as perf and objdump print x86 */
};

/* Fails for ARCH_UNKNOWN, and when Capstone is not installed. */
struct decoder *decoder_create(enum arch arch, enum decoder_syntax syntax, struct error *err);
void decoder_destroy(struct decoder *decoder);

/* On 32-bit ARM, whether the code that follows is Thumb. At first it is not. */
void decoder_set_thumb(struct decoder *decoder, bool is_thumb);

/*
 * Reads the instruction at the cursor, whose address has no Thumb bit, and steps over it. False
 * only when no bytes are left. The result's pointers hold until the next call.
 */
bool decoder_next(struct decoder *decoder, struct cursor *code, uint64_t address,
		  struct instruction *instruction);

/* Capstone's numbers of the registers that a decoded instruction writes. Returns their count. */
size_t decoder_written_registers(const struct decoder *decoder,
				 const struct instruction *instruction, cs_regs written);
