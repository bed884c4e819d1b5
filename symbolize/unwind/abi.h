/* What unwinding needs to know about an instruction set. Registers have their DWARF numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arch.h"

enum { MAX_REGISTERS = 33, NO_REGISTER = 0xff };

enum { ARM_R7 = 7, ARM_R11 = 11, ARM_SP = 13, ARM_LR = 14, ARM_PC = 15 };

struct abi {
	enum arch arch;
	uint16_t elf_machine;
	uint8_t word_size;
	uint8_t sp;
	uint8_t fp; /* on ARM, Thumb's */
	uint8_t lr; /* NO_REGISTER where a call pushes its return address */
	uint8_t pc; /* the last register */
	uint8_t perf_number[MAX_REGISTERS];
	uint64_t word_mask;
	uint64_t code_mask; /* the bits of a code pointer that are its address */
};

/* NULL for ARCH_UNKNOWN. */
const struct abi *abi_of(enum arch arch);
/* Of a process under a kernel for `machine`. */
const struct abi *abi_of_process(enum arch machine, bool is_32_bit);
