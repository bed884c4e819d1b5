#include "symbolize/unwind/effect.h"

enum { RAX = 0, RCX = 2, RBP = 6, RSP = 7, R11 = 11, WORD = 8 };

/* By DWARF's number. The first name is that of the whole register. */
static const x86_reg names[][5] = {
	{ X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH },
	{ X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH },
	{ X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH },
	{ X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH },
	{ X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL },
	{ X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL },
	{ X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL },
	{ X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL },
	{ X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B },
	{ X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B },
	{ X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B },
	{ X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B },
	{ X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B },
	{ X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B },
	{ X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B },
	{ X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B },
};

static unsigned whole_register(x86_reg name)
{
	for (unsigned number = 0; number < COUNT_OF(names); number++)
		if (names[number][0] == name)
			return number;
	return NO_REGISTER;
}

/* Of the register that it is a part of; 0 if that is no general one. */
static uint32_t bit_of(unsigned name)
{
	for (unsigned number = 0; name && number < COUNT_OF(names); number++)
		for (size_t part = 0; part < COUNT_OF(names[0]); part++)
			if (names[number][part] == name)
				return 1U << number;
	return 0;
}

static unsigned register_of(const cs_x86_op *operand)
{
	return operand->type == X86_OP_REG ? whole_register(operand->reg) : NO_REGISTER;
}

/* Of an operand in memory at a register plus a constant. */
static unsigned base_of(const cs_x86_op *operand)
{
	return operand->type == X86_OP_MEM && !operand->mem.index && !operand->mem.segment ?
		       whole_register(operand->mem.base) :
		       NO_REGISTER;
}

static bool describe_mov(struct effect *effect, const cs_x86_op *to, const cs_x86_op *from)
{
	if (register_of(to) != NO_REGISTER && register_of(from) != NO_REGISTER)
		effect_add_move(effect, MOVE_COPY, register_of(to), register_of(from), 0);
	else if (register_of(to) != NO_REGISTER && base_of(from) != NO_REGISTER)
		effect_add_move(effect, MOVE_LOAD, register_of(to), base_of(from), from->mem.disp);
	else if (base_of(to) != NO_REGISTER)
		effect_add_move(effect, MOVE_STORE, register_of(from), base_of(to), to->mem.disp);
	else
		return false;
	return true;
}

/* False if the moves do not say all that it does. */
static bool describe_moves(struct effect *effect, const cs_insn *decoded)
{
	const cs_x86 *x86 = &decoded->detail->x86;
	const cs_x86_op *first = &x86->operands[0], *second = &x86->operands[1];
	unsigned target = x86->op_count ? register_of(first) : NO_REGISTER;

	if (x86->prefix[2] == X86_PREFIX_OPSIZE)
		return false;
	switch (decoded->id) {
	case X86_INS_PUSH:
	case X86_INS_PUSHFQ:
		effect_add_move(effect, MOVE_STORE, target, RSP, -WORD);
		effect_add_move(effect, MOVE_COPY, RSP, RSP, -WORD);
		return true;
	case X86_INS_POP:
	case X86_INS_POPFQ:
		effect_add_move(effect, MOVE_COPY, RSP, RSP, WORD);
		if (target != NO_REGISTER)
			effect_add_move(effect, MOVE_LOAD, target, RSP, -WORD);
		return true;
	case X86_INS_LEAVE:
		effect_add_move(effect, MOVE_COPY, RSP, RBP, WORD);
		effect_add_move(effect, MOVE_LOAD, RBP, RSP, -WORD);
		return true;
	case X86_INS_MOV:
		return describe_mov(effect, first, second);
	case X86_INS_LEA:
		if (target == NO_REGISTER || base_of(second) == NO_REGISTER)
			return false;
		effect_add_move(effect, MOVE_COPY, target, base_of(second), second->mem.disp);
		return true;
	case X86_INS_ADD:
	case X86_INS_SUB:
		if (target == NO_REGISTER || second->type != X86_OP_IMM)
			return false;
		effect_add_move(effect, MOVE_COPY, target, target,
				decoded->id == X86_INS_ADD ? second->imm :
							     -(int64_t)(int32_t)second->imm);
		return true;
	default:
		return false;
	}
}

static uint32_t overwritten_by(const struct decoder *decoder, const struct instruction *instruction)
{
	cs_regs written;
	size_t count = decoder_written_registers(decoder, instruction, written);
	uint32_t registers = 0;

	for (size_t i = 0; i < count; i++)
		registers |= bit_of(written[i]);
	/* Capstone lists nothing for these two. */
	if (instruction->decoded->id == X86_INS_SYSCALL)
		registers |= 1U << RAX | 1U << RCX | 1U << R11;
	if (instruction->decoded->id == X86_INS_ENTER)
		registers |= 1U << RSP | 1U << RBP;
	return registers;
}

void effect_of_x86_64(struct effect *effect, const struct decoder *decoder,
		      const struct instruction *instruction)
{
	const cs_insn *decoded = instruction->decoded;

	if (!decoded)
		return;

	const cs_x86 *x86 = &decoded->detail->x86;
	const cs_x86_op *first = &x86->operands[0];
	effect->is_padding = decoded->id == X86_INS_NOP;
	effect->may_begin_function = decoded->id == X86_INS_ENDBR64 || decoded->id == X86_INS_PUSH;
	if (instruction->flow == FLOW_RETURN && (decoded->id != X86_INS_RET || x86->op_count))
		effect->transfer = TRANSFER_UNKNOWN;
	else if (effect->transfer == TRANSFER_COMPUTED && first->type == X86_OP_MEM &&
		 first->mem.base == X86_REG_RIP)
		effect->transfer = TRANSFER_RETURN;
	else if (instruction->flow == FLOW_NEXT && !describe_moves(effect, decoded))
		effect->overwritten = overwritten_by(decoder, instruction);
}
