#include "symbolize/unwind/walk.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "symbolize/unwind/table.h"

enum {
	SMALLEST_PAGE = 4096,
	MAX_FRAME_SIZE = 256 << 20,
	MAX_SIGNAL_FRAME_SIZE = 16 << 10,
};

const struct code_range *walk_range_at(struct stack_walk *walk, uint64_t runtime_addr)
{
	struct code_range *range;

	for (size_t i = MIN(walk->ranges_seen, (size_t)RECENT_RANGES); i > 0; i--) {
		range = &walk->recent[i - 1];
		if (runtime_addr >= range->start && runtime_addr < range->end)
			return range;
	}
	range = &walk->recent[walk->ranges_seen++ % RECENT_RANGES];
	*range = *walk->locate(walk->context, runtime_addr);
	if (range->kind == CODE_IN_TABLE &&
	    (!range->table || unwind_table_abi(range->table) != walk->abi))
		range->kind = CODE_MISSING_BINARY;
	return range;
}

static bool is_mapped(struct stack_walk *walk, uint64_t runtime_addr)
{
	return walk_range_at(walk, runtime_addr)->kind != CODE_UNMAPPED;
}

/*
 * A pointer signature fills the bits above the kernel's virtual address size, which few recordings
 * state. So take the largest possible size that holds the stack pointer and maps the address to
 * code.
 */
uint64_t walk_strip(struct stack_walk *walk, uint64_t stored)
{
	static const uint8_t smaller_sizes[] = { 47, 42, 39, 36 };
	uint64_t address = stored & walk->code_mask;

	if (walk->abi->arch != ARCH_ARM64 || walk->state->pac_mask || is_mapped(walk, address - 1))
		return address;
	for (size_t i = 0; i < COUNT_OF(smaller_sizes); i++) {
		uint64_t mask = (UINT64_C(1) << smaller_sizes[i]) - 1;
		if (walk->stack.start <= mask && is_mapped(walk, (address & mask) - 1)) {
			walk->code_mask &= mask;
			break;
		}
	}
	return stored & walk->code_mask;
}

/* Recorders also shorten copies, but only the kernel ends them at a page boundary. */
bool walk_copy_met_absent_page(const struct stack_walk *walk)
{
	const struct stack_copy *stack = &walk->stack;

	return stack->size && stack->size < walk->state->stack_capacity &&
	       (stack->start + stack->size) % SMALLEST_PAGE == 0;
}

enum truncation walk_cause_of_miss(const struct stack_walk *walk)
{
	const struct stack_copy *stack = &walk->stack;

	if (stack->missed - walk_sp(walk) >= MAX_FRAME_SIZE)
		return TRUNCATION_NO_CFI;
	/* Only the return from a signal handler's own stack leads that far from the copy. */
	if (walk_sp(walk) - stack->start > stack->size + MAX_SIGNAL_FRAME_SIZE)
		return TRUNCATION_NOT_COPIED;
	/*
	 * Nothing was ever saved in the absent page, so a rule that points there has run off the
	 * top of the stack. One that points past it spans a large frame whose middle is untouched.
	 */
	if (walk_copy_met_absent_page(walk) &&
	    stack->missed - (stack->start + stack->size) < SMALLEST_PAGE)
		return TRUNCATION_NO_CFI;
	return TRUNCATION_COPY_TOO_SMALL;
}

bool walk_is_return_addr(struct stack_walk *walk, uint64_t address)
{
	const struct code_range *range = walk_range_at(walk, address - 1);

	if (range->kind == CODE_IN_TABLE)
		return unwind_table_is_return_addr(range->table, address - range->bias);
	return range->kind != CODE_UNMAPPED;
}
