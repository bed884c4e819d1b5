#include "symbolize/unwind/effect.h"

enum { X29 = 29, X30 = 30, SP = 31, WORD = 8 };

static unsigned whole_register(unsigned name)
{
	switch (name) {
	case ARM64_REG_X29:
		return X29;
	case ARM64_REG_X30:
		return X30;
	case ARM64_REG_SP:
		return SP;
	default:
		return name >= ARM64_REG_X0 && name <= ARM64_REG_X28 ? name - ARM64_REG_X0 :
								       NO_REGISTER;
	}
}

/* Of the register that it is a part of; 0 if that is no general one. */
static uint32_t bit_of(unsigned name)
{
	if (name >= ARM64_REG_W0 && name <= ARM64_REG_W30)
		return 1U << (name - ARM64_REG_W0);
	if (name == ARM64_REG_WSP)
		return 1U << SP;
	return whole_register(name) == NO_REGISTER ? 0 : 1U << whole_register(name);
}

static unsigned register_of(const cs_arm64_op *operand)
{
	return operand->type == ARM64_OP_REG && !operand->shift.value &&
			       (!operand->ext || operand->ext == ARM64_EXT_UXTX) ?
		       whole_register(operand->reg) :
		       NO_REGISTER;
}

/* False unless it is a constant small enough for a frame's size. */
static bool read_constant(const cs_arm64_op *operand, int64_t *value)
{
	if (operand->type != ARM64_OP_IMM || operand->shift.value > 16 || operand->imm < 0 ||
	    operand->imm > INT32_MAX >> operand->shift.value)
		return false;
	*value = operand->imm << operand->shift.value;
	return true;
}

static bool describe_copy(struct effect *effect, const cs_arm64 *arm64)
{
	const cs_arm64_op *to = &arm64->operands[0], *from = &arm64->operands[1];
	int64_t constant;

	if (arm64->op_count != 2 || register_of(to) == NO_REGISTER)
		return false;
	if (read_constant(from, &constant))
		effect_add_move(effect, MOVE_COPY, register_of(to), ZERO_REGISTER, constant);
	else if (register_of(from) != NO_REGISTER)
		effect_add_move(effect, MOVE_COPY, register_of(to), register_of(from), 0);
	else
		return false;
	return true;
}

static bool describe_sum(struct effect *effect, const cs_arm64 *arm64, bool subtracts)
{
	const cs_arm64_op *operands = arm64->operands;
	unsigned to = register_of(&operands[0]), from = register_of(&operands[1]);
	int64_t constant;

	if (arm64->op_count != 3 || to == NO_REGISTER || from == NO_REGISTER)
		return false;
	if (read_constant(&operands[2], &constant))
		effect_add_move(effect, MOVE_COPY, to, from, subtracts ? -constant : constant);
	else if (register_of(&operands[2]) != NO_REGISTER)
		effect_add_move(effect, subtracts ? MOVE_SUBTRACT : MOVE_ADD, to, from,
				register_of(&operands[2]));
	else
		return false;
	return true;
}

/* Of `count` registers of any kind, with or without a change to the base before or after. */
static bool describe_transfer(struct effect *effect, const cs_arm64 *arm64, size_t count,
			      enum move_kind kind)
{
	const cs_arm64_op *operands = arm64->operands, *memory = &operands[count];

	if (arm64->op_count <= count || memory->type != ARM64_OP_MEM || memory->mem.index ||
	    whole_register(memory->mem.base) == NO_REGISTER)
		return false;

	unsigned base = whole_register(memory->mem.base);
	bool is_base_first = count == 2 && register_of(&operands[0]) == base;
	for (size_t n = 0; n < count; n++) {
		size_t i = is_base_first ? count - 1 - n : n;

		if (register_of(&operands[i]) != NO_REGISTER)
			effect_add_move(effect, kind, register_of(&operands[i]), base,
					memory->mem.disp + (int64_t)i * WORD);
		else if (kind == MOVE_LOAD)
			effect->overwritten |= bit_of(operands[i].reg);
	}
	if (arm64->op_count > count + 1)
		effect_add_move(effect, MOVE_COPY, base, base, memory[1].imm);
	else if (arm64->writeback)
		effect_add_move(effect, MOVE_COPY, base, base, memory->mem.disp);
	return true;
}

/* False if the moves do not say all that it does. */
static bool describe_moves(struct effect *effect, const cs_insn *decoded)
{
	const cs_arm64 *arm64 = &decoded->detail->arm64;

	switch (decoded->id) {
	case ARM64_INS_MOV:
	case ARM64_INS_MOVZ:
		return describe_copy(effect, arm64);
	case ARM64_INS_ADD:
	case ARM64_INS_SUB:
		return describe_sum(effect, arm64, decoded->id == ARM64_INS_SUB);
	case ARM64_INS_LDR:
	case ARM64_INS_LDUR:
		return describe_transfer(effect, arm64, 1, MOVE_LOAD);
	case ARM64_INS_LDP:
		return describe_transfer(effect, arm64, 2, MOVE_LOAD);
	case ARM64_INS_STR:
	case ARM64_INS_STUR:
		return describe_transfer(effect, arm64, 1, MOVE_STORE);
	case ARM64_INS_STP:
		return describe_transfer(effect, arm64, 2, MOVE_STORE);
	case ARM64_INS_CMP: /* Capstone 4 says that these write their first operand. */
	case ARM64_INS_CMN:
	case ARM64_INS_TST:
		return true;
	default:
		return false;
	}
}

/* Codecs save vector registers with st1 and ld1, which move their base past what they transfer. */
static void describe_others(struct effect *effect, const struct decoder *decoder,
			    const struct instruction *instruction)
{
	const cs_arm64 *arm64 = &instruction->decoded->detail->arm64;
	const cs_arm64_op *last = &arm64->operands[arm64->op_count ? arm64->op_count - 1 : 0];
	cs_regs written;
	size_t count = decoder_written_registers(decoder, instruction, written);

	for (size_t i = 0; i < count; i++)
		effect->overwritten |= bit_of(written[i]);
	if (arm64->op_count < 3 || last[-1].type != ARM64_OP_MEM ||
	    whole_register(last[-1].mem.base) == NO_REGISTER)
		return;

	unsigned base = whole_register(last[-1].mem.base);
	effect->overwritten |= bit_of(last[-1].mem.base);
	if (last->type == ARM64_OP_IMM) {
		effect->overwritten &= ~bit_of(last[-1].mem.base);
		effect_add_move(effect, MOVE_COPY, base, base, last->imm);
	}
}

/* "add x16, x16, #n" or autia1716, and then "br x17". */
static bool ends_plt_stub(uint32_t previous, uint32_t word)
{
	return word == 0xd61f0220 &&
	       ((previous & 0xffc003ff) == 0x91000210 || previous == 0xd503219f);
}

/* The instructions of SVE that add a multiple of the vector length, which is not recorded. */
static bool adds_vector_length(uint32_t word)
{
	return (word & 0xffa0f000) == 0x04205000;
}

void effect_of_arm64(struct effect *effect, const struct decoder *decoder,
		     const struct instruction *instruction, uint32_t previous)
{
	uint32_t word = load_u32(instruction->bytes, HOST_IS_BIG_ENDIAN);
	bool is_plain_return = (word & 0xfffffc1f) == 0xd65f0000;

	effect->link = is_plain_return ? word >> 5 & 31 : X30;
	effect->is_padding = word == 0xd503201f;
	effect->may_begin_function = word == 0xd503233f || word == 0xd503245f; /* paciasp, bti c */
	if (ends_plt_stub(previous, word))
		effect->transfer = TRANSFER_RETURN;
	else if (adds_vector_length(word))
		effect->overwritten = 1U << (word & 31);
	else if (instruction->decoded && instruction->flow == FLOW_NEXT &&
		 !describe_moves(effect, instruction->decoded))
		describe_others(effect, decoder, instruction);
}
