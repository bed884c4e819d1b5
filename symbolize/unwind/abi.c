#include "symbolize/unwind/abi.h"

#include <elf.h>
#include <stddef.h>

static const struct abi x86_64_abi = {
	.arch = ARCH_X86_64,
	.elf_machine = EM_X86_64,
	.word_size = 8,
	.sp = 7,
	.fp = 6,
	.lr = NO_REGISTER,
	.pc = 16,
	.perf_number = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
	.word_mask = UINT64_MAX,
	.code_mask = UINT64_MAX,
};

static const struct abi i386_abi = {
	.arch = ARCH_I386,
	.elf_machine = EM_386,
	.word_size = 4,
	.sp = 4,
	.fp = 5,
	.lr = NO_REGISTER,
	.pc = 8,
	.perf_number = { 0, 2, 3, 1, 7, 6, 4, 5, 8 },
	.word_mask = UINT32_MAX,
	.code_mask = UINT32_MAX,
};

static const struct abi arm64_abi = {
	.arch = ARCH_ARM64,
	.elf_machine = EM_AARCH64,
	.word_size = 8,
	.sp = 31,
	.fp = 29,
	.lr = 30,
	.pc = 32,
	.perf_number = { 0,  1,	 2,  3,	 4,  5,	 6,  7,	 8,  9,	 10, 11, 12, 13, 14, 15, 16,
			 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32 },
	.word_mask = UINT64_MAX,
	.code_mask = (UINT64_C(1) << 48) - 1, /* a signature may lie above */
};

static const struct abi arm_abi = {
	.arch = ARCH_ARM,
	.elf_machine = EM_ARM,
	.word_size = 4,
	.sp = ARM_SP,
	.fp = ARM_R7,
	.lr = ARM_LR,
	.pc = ARM_PC,
	.perf_number = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 },
	.word_mask = UINT32_MAX,
	.code_mask = UINT32_MAX - 1, /* bit 0 marks Thumb code */
};

const struct abi *abi_of(enum arch arch)
{
	switch (arch) {
	case ARCH_X86_64:
		return &x86_64_abi;
	case ARCH_I386:
		return &i386_abi;
	case ARCH_ARM64:
		return &arm64_abi;
	case ARCH_ARM:
		return &arm_abi;
	default:
		return NULL;
	}
}

const struct abi *abi_of_process(enum arch machine, bool is_32_bit)
{
	switch (machine) {
	case ARCH_X86_64:
	case ARCH_I386:
		return is_32_bit ? &i386_abi : &x86_64_abi;
	case ARCH_ARM64:
	case ARCH_ARM:
		return is_32_bit ? &arm_abi : &arm64_abi;
	default:
		return NULL;
	}
}
