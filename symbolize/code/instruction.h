/* A machine instruction, and where control goes after it. */
#pragma once

#include <capstone.h>

#include "base/arch.h"
#include "base/cursor.h"

enum flow {
	FLOW_NEXT,
	FLOW_CALL,
	FLOW_JUMP,
	FLOW_RETURN,
	FLOW_TRAP,    /* execution does not go on, as after ud2 or brk */
	FLOW_UNKNOWN, /* the bytes do not decode, and `size` is a guess */
};

struct instruction {
	uint64_t address;
	const uint8_t *bytes;
	uint8_t size;
	enum flow flow;
	bool is_conditional; /* a call, jump or return that may also go to the next instruction */
	bool has_target;     /* a call or jump to a fixed address */
	uint64_t target;
	/*
	 * The id, the text and the operands. NULL for an instruction that Capstone does not know.
	 * Unless `flow` is FLOW_UNKNOWN its size and flow are right even so, as for new AVX-512
	 * instructions.
	 */
	const cs_insn *decoded;
};

/* Sets the flow and the target from `decoded`. */
void instruction_find_flow(struct instruction *instruction, enum arch arch);
/* Sets the size and the flow of an instruction that Capstone does not know, from its encoding. */
void instruction_measure(struct instruction *instruction, enum arch arch, bool is_thumb,
			 struct cursor code);
