/* What an instruction of x86-64 or arm64 does to the registers and the stack, and nothing else. */
#pragma once

#include "symbolize/code/decoder.h"
#include "symbolize/unwind/abi.h"

/* As a source, it holds 0. Other registers have their DWARF numbers. */
enum { ZERO_REGISTER = MAX_REGISTERS, MAX_MOVES = 3 };

enum move_kind {
	MOVE_NONE,
	MOVE_COPY,     /* value = base + offset */
	MOVE_ADD,      /* value = base + the register numbered `offset` */
	MOVE_SUBTRACT, /* likewise */
	MOVE_LOAD,     /* value = the word at base + offset */
	MOVE_STORE,    /* the reverse; a value of NO_REGISTER stores something unknown */
};

struct move {
	uint8_t kind;
	uint8_t value;
	uint8_t base;
	int32_t offset;
};

enum transfer {
	TRANSFER_NONE,
	TRANSFER_CALL,
	TRANSFER_JUMP,
	TRANSFER_BRANCH,   /* to the target, or on to the next instruction */
	TRANSFER_RETURN,   /* or the jump of a PLT stub, which comes to the same */
	TRANSFER_COMPUTED, /* a switch, or a tail call through a register */
	TRANSFER_UNKNOWN,
};

struct effect {
	uint64_t target;	      /* 0 for a call through a register or memory */
	uint32_t overwritten;	      /* registers that get unknown values, after the moves */
	struct move moves[MAX_MOVES]; /* in this order */
	uint8_t size;
	uint8_t transfer;
	uint8_t link; /* on arm64, the register that a return goes to */
	bool is_return_instruction;
	bool is_padding;
	bool may_begin_function;
};

static inline void effect_add_move(struct effect *effect, enum move_kind kind, unsigned value,
				   unsigned base, int64_t offset)
{
	struct move *move = effect->moves;

	while (move->kind != MOVE_NONE)
		move++;
	*move = (struct move){ .kind = kind,
			       .value = (uint8_t)value,
			       .base = (uint8_t)base,
			       .offset = (int32_t)offset };
}

/* Each fills in what is particular to its machine. The size, target and transfer are set. */
void effect_of_x86_64(struct effect *effect, const struct decoder *decoder,
		      const struct instruction *instruction);
/* `previous` is the instruction before it. */
void effect_of_arm64(struct effect *effect, const struct decoder *decoder,
		     const struct instruction *instruction, uint32_t previous);
