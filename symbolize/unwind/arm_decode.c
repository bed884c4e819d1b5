#include "symbolize/unwind/arm_decode.h"

#include "symbolize/unwind/abi.h"

/* Instructions read pc as their own address plus this. */
enum { ARM_PC_AHEAD = 8, THUMB_PC_AHEAD = 4 };

static uint32_t bits(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

static int32_t sign_extend(uint32_t value, unsigned count)
{
	return (int32_t)(value << (32 - count)) >> (32 - count);
}

static uint32_t rotate_right(uint32_t value, unsigned count)
{
	return value >> count | value << (-count & 31);
}

static struct arm_instruction plain(enum arm_effect effect, int32_t amount)
{
	return (struct arm_instruction){ .effect = effect, .amount = amount };
}

static struct arm_instruction transfer(enum arm_effect effect, uint32_t registers)
{
	return (struct arm_instruction){ .effect = effect, .registers = registers };
}

static struct arm_instruction jump_to(unsigned source)
{
	return plain(source == ARM_LR ? ARM_RETURN : ARM_JUMP, 0);
}

/* target = source + amount */
static struct arm_instruction addition(unsigned target, unsigned source, uint32_t amount)
{
	struct arm_instruction result = { .target = target, .amount = (int32_t)amount };

	if (target == ARM_PC)
		return amount ? plain(ARM_OTHER_TRANSFER, 0) : jump_to(source);
	if (target == ARM_SP) {
		result.effect = source == ARM_SP ? ARM_ADD_TO_SP : ARM_RESTORE_SP;
		result.target = source;
	} else if (source == ARM_SP) {
		result.effect = ARM_COPY_SP;
	} else if (source == target && target == ARM_R7) {
		result.effect = ARM_ADD_TO_FP;
	}
	return result;
}

static struct arm_instruction unless_it_writes_sp_or_pc(unsigned target)
{
	return plain(target == ARM_SP || target == ARM_PC ? ARM_OTHER_TRANSFER : ARM_NO_EFFECT, 0);
}

/* The 32-bit instructions that both sets encode alike. */
static struct arm_instruction decode_shared(uint32_t word)
{
	if ((word & 0xffff0000) == 0xe92d0000)
		return transfer(ARM_PUSH, bits(word, 0, 16));
	if ((word & 0xffff0000) == 0xe8bd0000)
		return transfer(ARM_POP, bits(word, 0, 16));
	if ((word & 0xffbf0e00) == 0xed2d0a00) /* vpush */
		return plain(ARM_ADD_TO_SP, -4 * (int32_t)bits(word, 0, 8));
	if ((word & 0xffbf0e00) == 0xecbd0a00) /* vpop */
		return plain(ARM_ADD_TO_SP, 4 * (int32_t)bits(word, 0, 8));
	return plain(ARM_NO_EFFECT, 0);
}

struct arm_instruction arm_decode(struct cursor *c)
{
	uint32_t word = cursor_u32(c);
	unsigned target = bits(word, 12, 4), source = bits(word, 16, 4);
	uint32_t immediate = rotate_right(bits(word, 0, 8), 2 * bits(word, 8, 4));

	if ((word & 0x0f000000) == 0x0b000000 || (word & 0xfe000000) == 0xfa000000 ||
	    (word & 0x0ffffff0) == 0x012fff30) /* bl, blx: lr may be gone even if conditional */
		return plain(ARM_OTHER_TRANSFER, 0);
	if (bits(word, 28, 4) != 0xe)
		return plain(ARM_NO_EFFECT, 0);
	if ((word & 0x0f000000) == 0x0a000000)
		return plain(ARM_BRANCH, 4 * sign_extend(word, 24) + ARM_PC_AHEAD);
	if ((word & 0x0ffffff0) == 0x012fff10) /* bx */
		return jump_to(bits(word, 0, 4));
	if ((word & 0x0fff0fff) == 0x052d0004)
		return transfer(ARM_PUSH, 1U << target);
	if ((word & 0x0fff0fff) == 0x049d0004)
		return transfer(ARM_POP, 1U << target);
	if ((word & 0x0fe00000) == 0x02800000)
		return addition(target, source, immediate);
	if ((word & 0x0fe00000) == 0x02400000)
		return addition(target, source, -immediate);
	if ((word & 0x0fef0ff0) == 0x01a00000) /* mov */
		return addition(target, bits(word, 0, 4), 0);
	if ((word & 0x0fff0000) == 0x03200000) /* nop and other hints */
		return plain(ARM_NO_EFFECT, 0);
	if (bits(word, 26, 2) == 0 && (word & 0x02000090) != 0x90) /* other arithmetic */
		return unless_it_writes_sp_or_pc(target);
	if ((word & 0x0c500000) == 0x04100000 && (word & 0x02000010) != 0x02000010) /* ldr */
		return unless_it_writes_sp_or_pc(target);
	return decode_shared(word);
}

static struct arm_instruction decode_narrow(uint32_t half)
{
	unsigned high_target = bits(half, 7, 1) << 3 | bits(half, 0, 3);

	switch (half >> 8) {
	case 0x30 ... 0x37: /* adds */
		return addition(bits(half, 8, 3), bits(half, 8, 3), bits(half, 0, 8));
	case 0x44: /* add */
		return unless_it_writes_sp_or_pc(high_target);
	case 0x46: /* mov */
		return addition(high_target, bits(half, 3, 4), 0);
	case 0x47: /* blx, bx */
		return half & 0x80 ? plain(ARM_OTHER_TRANSFER, 0) : jump_to(bits(half, 3, 4));
	case 0xa8 ... 0xaf:
		return addition(bits(half, 8, 3), ARM_SP, 4 * bits(half, 0, 8));
	case 0xb0:
		return plain(ARM_ADD_TO_SP, (half & 0x80 ? -4 : 4) * (int32_t)bits(half, 0, 7));
	case 0xb4 ... 0xb5:
		return transfer(ARM_PUSH, bits(half, 0, 8) | bits(half, 8, 1) << ARM_LR);
	case 0xbc ... 0xbd:
		return transfer(ARM_POP, bits(half, 0, 8) | bits(half, 8, 1) << ARM_PC);
	case 0xbf: /* it, or with an empty mask a hint */
		return plain(ARM_SKIP_NEXT, half & 0xf ? 4 - __builtin_ctz(half) : 0);
	case 0xde: /* udf */
		return plain(ARM_OTHER_TRANSFER, 0);
	case 0xe0 ... 0xe7:
		return plain(ARM_BRANCH, 2 * sign_extend(half, 11) + THUMB_PC_AHEAD);
	default:
		return plain(ARM_NO_EFFECT, 0);
	}
}

static uint32_t expand_immediate(uint32_t code)
{
	static const uint32_t spread[] = { 0x00000001, 0x00010001, 0x01000100, 0x01010101 };

	if (code < 0x400)
		return bits(code, 0, 8) * spread[code >> 8];
	return rotate_right(0x80 | bits(code, 0, 7), code >> 7);
}

static int32_t wide_branch_distance(uint32_t word)
{
	uint32_t sign = bits(word, 26, 1);
	uint32_t high = sign << 2 | (bits(word, 13, 1) == sign) << 1 | (bits(word, 11, 1) == sign);

	return 2 * sign_extend(high << 21 | bits(word, 16, 10) << 11 | bits(word, 0, 11), 24) +
	       THUMB_PC_AHEAD;
}

static struct arm_instruction decode_wide(uint32_t word)
{
	unsigned target = bits(word, 8, 4), source = bits(word, 16, 4), loaded = bits(word, 12, 4);
	uint32_t immediate = bits(word, 26, 1) << 11 | bits(word, 12, 3) << 8 | bits(word, 0, 8);
	bool is_arithmetic = (word & 0xf8008000) == 0xf0000000 || (word & 0xfe000000) == 0xea000000;

	if ((word & 0xf800c000) == 0xf000c000 || (word & 0xfff0ffe0) == 0xe8d0f000) /* bl, tbb */
		return plain(ARM_OTHER_TRANSFER, 0);
	if ((word & 0xf800d000) == 0xf0009000)
		return plain(ARM_BRANCH, wide_branch_distance(word));
	if ((word & 0xffff0fff) == 0xf84d0d04)
		return transfer(ARM_PUSH, 1U << loaded);
	if ((word & 0xffff0fff) == 0xf85d0b04)
		return transfer(ARM_POP, 1U << loaded);
	if ((word & 0xff700000) == 0xf8500000) /* ldr */
		return unless_it_writes_sp_or_pc(loaded);
	if (!is_arithmetic || target == ARM_PC) /* pc as the target means a comparison */
		return decode_shared(word);
	if ((word & 0xfbe00000) == 0xf1000000)
		return addition(target, source, expand_immediate(immediate));
	if ((word & 0xfbe00000) == 0xf1a00000)
		return addition(target, source, -expand_immediate(immediate));
	if ((word & 0xfbf00000) == 0xf2000000) /* addw */
		return addition(target, source, immediate);
	if ((word & 0xfbf00000) == 0xf2a00000) /* subw */
		return addition(target, source, -immediate);
	return unless_it_writes_sp_or_pc(target);
}

struct arm_instruction arm_decode_thumb(struct cursor *c)
{
	uint32_t half = cursor_u16(c);
	return half < 0xe800 ? decode_narrow(half) : decode_wide(half << 16 | cursor_u16(c));
}
