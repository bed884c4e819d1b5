#include "symbolize/code/instruction.h"

#include "symbolize/code/x86_length.h"

static bool is_in_group(const cs_insn *decoded, uint8_t group)
{
	return memchr(decoded->detail->groups, group, decoded->detail->groups_count);
}

static void set_target(struct instruction *instruction, uint64_t target)
{
	instruction->has_target = true;
	instruction->target = target;
}

static enum flow x86_flow(const cs_insn *decoded)
{
	switch (decoded->id) {
	case X86_INS_UD0:
	case X86_INS_UD2:
	case X86_INS_INT3:
	case X86_INS_HLT:
		return FLOW_TRAP;
	case X86_INS_LOOP:
	case X86_INS_LOOPE:
	case X86_INS_LOOPNE:
		return FLOW_JUMP;
	default:
		if (is_in_group(decoded, CS_GRP_CALL))
			return FLOW_CALL;
		if (is_in_group(decoded, CS_GRP_RET) || is_in_group(decoded, CS_GRP_IRET))
			return FLOW_RETURN;
		return is_in_group(decoded, CS_GRP_JUMP) ? FLOW_JUMP : FLOW_NEXT;
	}
}

static void find_x86_flow(struct instruction *instruction)
{
	const cs_insn *decoded = instruction->decoded;
	const cs_x86 *x86 = &decoded->detail->x86;

	instruction->flow = x86_flow(decoded);
	instruction->is_conditional = instruction->flow == FLOW_JUMP &&
				      decoded->id != X86_INS_JMP && decoded->id != X86_INS_LJMP;
	if ((instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL) &&
	    x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM)
		set_target(instruction, (uint64_t)x86->operands[0].imm);
}

/* The branches to a register, which include those that authenticate it. FLOW_NEXT for the rest. */
static enum flow arm64_indirect_flow(uint32_t word)
{
	static const enum flow by_opcode[8] = {
		FLOW_JUMP,   FLOW_CALL,	  FLOW_RETURN,	FLOW_UNKNOWN,
		FLOW_RETURN, FLOW_RETURN, FLOW_UNKNOWN, FLOW_UNKNOWN,
	};

	return (word & 0xfe1f0000) == 0xd61f0000 ? by_opcode[word >> 21 & 7] : FLOW_NEXT;
}

static uint32_t arm64_word(const struct instruction *instruction)
{
	return load_u32(instruction->bytes, HOST_IS_BIG_ENDIAN);
}

static void find_arm64_flow(struct instruction *instruction)
{
	const cs_arm64 *arm64 = &instruction->decoded->detail->arm64;

	switch (instruction->decoded->id) {
	case ARM64_INS_BRK:
	case ARM64_INS_HLT:
		instruction->flow = FLOW_TRAP;
		return;
	case ARM64_INS_BL:
		instruction->flow = FLOW_CALL;
		break;
	case ARM64_INS_B:
		instruction->flow = FLOW_JUMP;
		instruction->is_conditional = arm64->cc != ARM64_CC_INVALID &&
					      arm64->cc != ARM64_CC_AL && arm64->cc != ARM64_CC_NV;
		break;
	case ARM64_INS_CBZ:
	case ARM64_INS_CBNZ:
	case ARM64_INS_TBZ:
	case ARM64_INS_TBNZ:
		instruction->flow = FLOW_JUMP;
		instruction->is_conditional = true;
		break;
	default:
		instruction->flow = arm64_indirect_flow(arm64_word(instruction));
		return;
	}
	if (arm64->op_count && arm64->operands[arm64->op_count - 1].type == ARM64_OP_IMM)
		set_target(instruction, (uint64_t)arm64->operands[arm64->op_count - 1].imm);
}

static bool arm_writes_pc(const cs_arm *arm)
{
	for (size_t i = 0; i < arm->op_count; i++)
		if (arm->operands[i].type == ARM_OP_REG && arm->operands[i].reg == ARM_REG_PC &&
		    arm->operands[i].access & CS_AC_WRITE)
			return true;
	return false;
}

static bool arm_last_operand_is_lr(const cs_arm *arm)
{
	return arm->op_count && arm->operands[arm->op_count - 1].type == ARM_OP_REG &&
	       arm->operands[arm->op_count - 1].reg == ARM_REG_LR;
}

static enum flow arm_flow(const cs_insn *decoded)
{
	const cs_arm *arm = &decoded->detail->arm;

	switch (decoded->id) {
	case ARM_INS_UDF:
	case ARM_INS_TRAP:
	case ARM_INS_BKPT:
		return FLOW_TRAP;
	case ARM_INS_BL:
	case ARM_INS_BLX:
		return FLOW_CALL;
	case ARM_INS_B:
	case ARM_INS_CBZ:
	case ARM_INS_CBNZ:
	case ARM_INS_TBB:
	case ARM_INS_TBH:
		return FLOW_JUMP;
	case ARM_INS_BX:
		return arm_last_operand_is_lr(arm) ? FLOW_RETURN : FLOW_JUMP;
	default:
		if (!arm_writes_pc(arm))
			return FLOW_NEXT;
		bool loads_from_sp = decoded->id == ARM_INS_LDR && arm->op_count > 1 &&
				     arm->operands[1].type == ARM_OP_MEM &&
				     arm->operands[1].mem.base == ARM_REG_SP;
		bool copies_lr = decoded->id == ARM_INS_MOV && arm_last_operand_is_lr(arm);
		return decoded->id == ARM_INS_POP || loads_from_sp || copies_lr ? FLOW_RETURN :
										  FLOW_JUMP;
	}
}

static void find_arm_flow(struct instruction *instruction)
{
	unsigned id = instruction->decoded->id;
	const cs_arm *arm = &instruction->decoded->detail->arm;
	bool compares = id == ARM_INS_CBZ || id == ARM_INS_CBNZ;

	instruction->flow = arm_flow(instruction->decoded);
	if (instruction->flow == FLOW_NEXT)
		return;
	instruction->is_conditional =
		compares || (arm->cc != ARM_CC_AL && arm->cc != ARM_CC_INVALID);
	if ((compares || id == ARM_INS_B || instruction->flow == FLOW_CALL) && arm->op_count &&
	    arm->operands[arm->op_count - 1].type == ARM_OP_IMM)
		set_target(instruction, (uint32_t)arm->operands[arm->op_count - 1].imm);
}

void instruction_find_flow(struct instruction *instruction, enum arch arch)
{
	if (arch == ARCH_ARM64)
		find_arm64_flow(instruction);
	else if (arch == ARCH_ARM)
		find_arm_flow(instruction);
	else
		find_x86_flow(instruction);
	if (arch == ARCH_I386)
		instruction->target = (uint32_t)instruction->target;
}

/* Only one group of encodings has branches. The two lowest groups are reserved or unallocated. */
static enum flow arm64_flow_of_unknown(uint32_t word)
{
	unsigned group = word >> 25 & 15;

	if (group == 10 || group == 11)
		return arm64_indirect_flow(word) == FLOW_NEXT ? FLOW_UNKNOWN :
								arm64_indirect_flow(word);
	return group < 2 || group == 3 ? FLOW_UNKNOWN : FLOW_NEXT;
}

void instruction_measure(struct instruction *instruction, enum arch arch, bool is_thumb,
			 struct cursor code)
{
	size_t left = cursor_left(&code);
	size_t size = 4;

	instruction->flow = FLOW_UNKNOWN;
	if (arch == ARCH_X86_64 || arch == ARCH_I386) {
		size = x86_plain_length(code, arch == ARCH_X86_64);
		if (size)
			instruction->flow = FLOW_NEXT;
		else
			size = 1;
	} else if (arch == ARCH_ARM64 && left >= size) {
		instruction->flow = arm64_flow_of_unknown(arm64_word(instruction));
	} else if (is_thumb && (left < 2 || instruction->bytes[1] < 0xe8)) {
		size = 2;
	}
	instruction->size = size < left ? size : left;
}
