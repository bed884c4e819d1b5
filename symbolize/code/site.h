/* From a frame's runtime address to its place in a binary, for the few frames that need one. */
#pragma once

#include "symbolize/chain.h"
#include "symbolize/generated_code.h"

/* It holds as long as the symbolizer. Equal sites have equal bytes. */
struct code_site {
	struct image *image; /* NULL where nothing was mapped */
	/*
	 * Within the instruction: its first byte, or the last one of a call. It is the ELF address
	 * if `is_in_file`, and else the one at which the code ran.
	 */
	uint64_t address;
	uint64_t jit_start;  /* of code from a jitdump, which is then the image */
	uint64_t jit_record; /* see jitdump_code.h; 0 for other code */
	uint32_t is_in_file;
	uint32_t is_call;
};

/* What one sample's addresses mean. It holds until its worker moves on to the next sample. */
struct stack_sites {
	struct regions *regions;
	struct generated_code *generated;
	const struct raw_sample *sample;
	struct task task;
	uint64_t call_address_mask;
	/* These two are of the user's part of the stack, and of the kernel's. */
	uint64_t interrupted[2];
	bool has_return_addresses[2];
};

/* Takes what it needs from the chain, which may be overwritten afterwards. */
void stack_sites_read_chain(struct stack_sites *sites, const struct chain *chain);

/* `is_innermost`: no other frame of the same address space is nearer the leaf. */
struct code_site site_find(const struct stack_sites *sites, const struct frame_key *frame,
			   uint64_t runtime_addr, bool is_innermost);
