/* The registers of one frame and the copied stack: all that a rule can read. */
#pragma once

#include "base/cursor.h"
#include "symbolize/unwind/abi.h"
#include "symbolize/unwind/unwind.h"

struct registers {
	uint64_t known; /* a bit for each */
	uint64_t values[MAX_REGISTERS];
};

static inline bool registers_get(const struct registers *registers, uint64_t number,
				 uint64_t *value)
{
	if (number >= MAX_REGISTERS || !(registers->known >> number & 1))
		return false;
	*value = registers->values[number];
	return true;
}

static inline void registers_set(struct registers *registers, unsigned number, uint64_t value)
{
	registers->known |= UINT64_C(1) << number;
	registers->values[number] = value;
}

static inline void registers_forget(struct registers *registers, unsigned number)
{
	if (number < MAX_REGISTERS)
		registers->known &= ~(UINT64_C(1) << number);
}

/* NULL when the sample has no registers, or those of an unknown machine. */
const struct abi *sampled_abi(const struct user_state *state);
/* False when it was not recorded. */
bool sampled_register(const struct user_state *state, const struct abi *abi, unsigned number,
		      uint64_t *value);
void sampled_registers(const struct user_state *state, const struct abi *abi,
		       struct registers *registers);

struct stack_copy {
	const struct abi *abi;
	const uint8_t *bytes;
	uint64_t start; /* the runtime address of the first */
	uint64_t size;
	bool swap;
	uint64_t missed; /* the address of the last read that failed */
};

/* `size` is 4 or 8. */
static inline bool stack_copy_read_sized(struct stack_copy *stack, uint64_t runtime_addr,
					 unsigned size, uint64_t *value)
{
	uint64_t offset = runtime_addr - stack->start;

	if (offset >= stack->size || size > stack->size - offset) {
		stack->missed = runtime_addr;
		return false;
	}
	*value = size == 8 ? load_u64(stack->bytes + offset, stack->swap) :
			     load_u32(stack->bytes + offset, stack->swap);
	return true;
}

static inline bool stack_copy_read(struct stack_copy *stack, uint64_t runtime_addr, uint64_t *word)
{
	return stack_copy_read_sized(stack, runtime_addr, stack->abi->word_size, word);
}
