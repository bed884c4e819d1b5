#include "symbolize/unwind/frame_record.h"

#include "base/memory.h"

/* Where a saved frame pointer, and the return address in the next word, may be. */
struct record_layout {
	uint8_t fp;
	int8_t offset; /* from that register */
};

static bool is_near_above(uint64_t address, uint64_t base, const struct abi *abi)
{
	return address - base < MAX_GUESSED_FRAME_SIZE && address % abi->word_size == 0;
}

/*
 * Code without frame pointers may leave anything in the register, and a stack is full of stale
 * return addresses. So outside generated code, the first record is accepted only if it points to
 * another.
 */
static enum truncation read_record(struct stack_walk *walk, struct record_layout layout,
				   struct frame_record *record)
{
	const struct abi *abi = walk->abi;
	bool is_expected = walk->came_by_frame_pointer || walk->range.kind == CODE_GENERATED;
	uint64_t at;

	if (!registers_get(&walk->registers, layout.fp, &at))
		return TRUNCATION_NO_CFI;
	at += (uint64_t)layout.offset;
	if (!is_near_above(at, walk_sp(walk), abi))
		return TRUNCATION_NO_CFI;
	if (!stack_copy_read(&walk->stack, at, &record->saved_fp) ||
	    !stack_copy_read(&walk->stack, at + abi->word_size, &record->return_addr))
		return is_expected && !walk_copy_met_absent_page(walk) ? TRUNCATION_COPY_TOO_SMALL :
									 TRUNCATION_NO_CFI;
	record->fp = layout.fp;
	record->runtime_addr = at;
	record->return_addr = walk_strip(walk, record->return_addr);
	if (!is_expected && !is_near_above(record->saved_fp, at + abi->word_size, abi))
		return TRUNCATION_NO_CFI;
	return walk_is_return_addr(walk, record->return_addr) ? TRUNCATION_NONE : TRUNCATION_NO_CFI;
}

enum truncation frame_record_find(struct stack_walk *walk, struct frame_record *record)
{
	/* The layouts of Thumb code, of GCC's ARM code, and of clang's and V8's. */
	static const struct record_layout arm_layouts[] = { { ARM_R7, 0 },
							    { ARM_R11, -4 },
							    { ARM_R11, 0 } };
	enum truncation cause = TRUNCATION_NO_CFI;
	struct frame_record candidate;

	if (walk->abi->arch != ARCH_ARM)
		return read_record(walk, (struct record_layout){ walk->abi->fp, 0 }, record);

	/* The other register may still hold the frame pointer of a caller. */
	record->runtime_addr = UINT64_MAX;
	for (size_t i = 0; i < COUNT_OF(arm_layouts); i++) {
		enum truncation status = read_record(walk, arm_layouts[i], &candidate);
		if (status == TRUNCATION_COPY_TOO_SMALL)
			cause = status;
		if (status == TRUNCATION_NONE && candidate.runtime_addr < record->runtime_addr)
			*record = candidate;
	}
	return record->runtime_addr == UINT64_MAX ? cause : TRUNCATION_NONE;
}
