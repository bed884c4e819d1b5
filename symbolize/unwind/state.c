#include "symbolize/unwind/state.h"

#include <linux/perf_event.h>

enum { PERF_ARM64_PC = 32 };

const struct abi *sampled_abi(const struct user_state *state)
{
	if (state->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return NULL;
	return abi_of_process(state->machine, state->abi == PERF_SAMPLE_REGS_ABI_32);
}

bool sampled_register(const struct user_state *state, const struct abi *abi, unsigned number,
		      uint64_t *value)
{
	uint64_t mask = state->register_mask;
	unsigned bit = abi->perf_number[number];

	/* An arm64 kernel puts the pc of a 32-bit process in its own slot for it. */
	if (abi->arch == ARCH_ARM && number == ARM_PC && (mask >> PERF_ARM64_PC & 1))
		bit = PERF_ARM64_PC;
	if (!(mask >> bit & 1))
		return false;

	size_t slot = (size_t)__builtin_popcountll(mask & ((UINT64_C(1) << bit) - 1));
	*value = load_u64(state->registers + slot * sizeof(uint64_t), state->swap) & abi->word_mask;
	return true;
}

void sampled_registers(const struct user_state *state, const struct abi *abi,
		       struct registers *registers)
{
	uint64_t value;

	*registers = (struct registers){ 0 };
	for (unsigned number = 0; number <= abi->pc; number++)
		if (sampled_register(state, abi, number, &value))
			registers_set(registers, number, value);
}
