#include "symbolize/elf/plt_stub.h"

/* Takes the next instruction if it equals `pattern` outside the bits of its operands. */
static bool take_operands(struct cursor *code, uint32_t pattern, uint32_t operand_bits,
			  uint32_t *operands)
{
	struct cursor ahead = *code;
	uint32_t instruction = cursor_u32(&ahead);

	if (ahead.failed || (instruction & ~operand_bits) != pattern)
		return false;
	*operands = instruction & operand_bits;
	*code = ahead;
	return true;
}

static bool take_instruction(struct cursor *code, uint32_t instruction)
{
	uint32_t none;
	return take_operands(code, instruction, 0, &none);
}

/* jmp *slot(%rip), or on i386 jmp *slot or jmp *slot(%ebx). */
static bool take_x86_jump(struct cursor *code, bool is_64_bit, uint64_t got, struct plt_stub *stub)
{
	cursor_accept(code, "\xf2"); /* bnd */
	if (!is_64_bit && cursor_accept(code, "\xff\xa3")) {
		stub->slot = (uint32_t)(got + cursor_u32(code));
		return true;
	}
	if (!cursor_accept(code, "\xff\x25"))
		return false;
	uint32_t operand = cursor_u32(code);
	stub->slot = is_64_bit ? stub->start + code->pos + (uint64_t)(int32_t)operand : operand;
	return true;
}

/* lld's -z retpolineplt: mov slot(%rip), %r11, then a call or a jump into the header. */
static bool decode_retpoline(struct cursor *code, struct plt_stub *stub)
{
	enum { BOUND_STUB = 16, LAZY_STUB = 32 };
	int32_t distance = (int32_t)cursor_u32(code);

	stub->slot = stub->start + code->pos + (uint64_t)distance;
	cursor_seek(code, cursor_accept(code, "\xe8") ? LAZY_STUB : BOUND_STUB);
	return true;
}

static bool decode_x86(struct cursor *code, bool is_64_bit, uint64_t got, struct plt_stub *stub)
{
	enum { SHORT_STUB = 8, LONG_STUB = 16 };

	if (stub->start % SHORT_STUB)
		return false;
	if (is_64_bit && cursor_accept(code, "\x4c\x8b\x1d"))
		return decode_retpoline(code, stub);
	cursor_accept(code, is_64_bit ? "\xf3\x0f\x1e\xfa" : "\xf3\x0f\x1e\xfb"); /* endbr */
	/* mold passes the stub's number in %r11d or %ecx, where the others push it. */
	if (cursor_accept(code, is_64_bit ? "\x41\xbb" : "\xb9"))
		cursor_skip(code, sizeof(uint32_t));
	if (!take_x86_jump(code, is_64_bit, got, stub))
		return false;

	bool is_long = code->pos > SHORT_STUB || cursor_accept(code, "\x68"); /* push */
	cursor_seek(code, is_long ? LONG_STUB : SHORT_STUB);
	return true;
}

static bool decode_arm64(struct cursor *code, struct plt_stub *stub)
{
	uint32_t page, offset, ignored;

	take_instruction(code, 0xd503245f); /* bti c */
	uint64_t pc = stub->start + code->pos;
	if (!take_operands(code, 0x90000010, 0x60ffffe0, &page) || /* adrp x16, page */
	    !take_operands(code, 0xf9400211, 0x003ffc00, &offset)) /* ldr x17, [x16, offset] */
		return false;
	take_operands(code, 0x91000210, 0x003ffc00, &ignored); /* add x16, x16, offset */
	take_instruction(code, 0xd503219f);		       /* autia1716 */
	if (!take_instruction(code, 0xd61f0220))	       /* br x17 */
		return false;
	take_instruction(code, 0xd503201f); /* nop */

	int64_t pages = (page >> 29) | ((page >> 5) & 0x7ffff) << 2;
	pages -= (pages & (1 << 20)) * 2;
	stub->slot = (pc & ~(uint64_t)0xfff) + (uint64_t)pages * 0x1000 + (offset >> 10) * 8;
	return true;
}

/* Eight bits, rotated right by twice the four bits above them. */
static uint32_t arm_immediate(uint32_t operand)
{
	uint32_t value = operand & 0xff;
	uint32_t rotation = (operand >> 8) * 2;

	return rotation ? value >> rotation | value << (32 - rotation) : value;
}

static bool decode_arm(struct cursor *code, struct plt_stub *stub)
{
	enum { PC_AHEAD = 8, MAX_FURTHER_ADDS = 2 };
	uint32_t operand;

	take_operands(code, 0x00004778, 0xffff0000,
		      &operand); /* bx pc, for callers in Thumb code */
	uint32_t slot = (uint32_t)(stub->start + code->pos + PC_AHEAD);

	/* For a distant slot, lld and mold write: ldr ip, [pc, #4]; add ip, ip, pc; ldr pc, [ip];
	 * .word */
	if (take_instruction(code, 0xe59fc004)) {
		if (!take_instruction(code, 0xe08cc00f) || !take_instruction(code, 0xe59cf000))
			return false;
		stub->slot = slot + 4 + cursor_u32(code);
		return true;
	}

	if (!take_operands(code, 0xe28fc000, 0xfff, &operand)) /* add ip, pc, #n */
		return false;
	slot += arm_immediate(operand);
	for (int i = 0; i < MAX_FURTHER_ADDS; i++)
		if (take_operands(code, 0xe28cc000, 0xfff, &operand)) /* add ip, ip, #n */
			slot += arm_immediate(operand);
	if (!take_operands(code, 0xe5bcf000, 0xfff, &operand)) /* ldr pc, [ip, #n]! */
		return false;
	take_instruction(code, 0xd4d4d4d4); /* lld's padding */
	stub->slot = slot + operand;
	return true;
}

bool plt_stub_decode(enum arch arch, struct cursor code, uint64_t elf_vaddr, uint64_t got,
		     struct plt_stub *stub)
{
	bool found = false;

	stub->start = elf_vaddr;
	if (arch == ARCH_X86_64 || arch == ARCH_I386)
		found = decode_x86(&code, arch == ARCH_X86_64, got, stub);
	else if (arch == ARCH_ARM64)
		found = decode_arm64(&code, stub);
	else if (arch == ARCH_ARM)
		found = decode_arm(&code, stub);
	stub->size = (uint32_t)code.pos;
	return found && !code.failed;
}
