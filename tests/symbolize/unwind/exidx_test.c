/* The forms of EXIDX, and the ARM instructions, that the captured programs do not have. */
#include "tests/symbolize/unwind/toy_binary.h"

enum { LEAF = TOY_TEXT, TESTED = LEAF + 0x100, CLONE = TESTED + 0x100, CALL = 0x10 };
enum { CANNOT_UNWIND = 1, THUMB = 1, NOWHERE = -1 };

#define FRAMELESS 0x80b0b0b0
#define TO_EXTAB (TOY_EXTAB - (TOY_EXIDX + 12))

/* LEAF returns at once, TESTED has that entry, and CLONE ends as glibc's clone does. */
static struct process *start(struct toy_binary *toy, uint32_t entry, uint64_t elf_vaddr)
{
	toy->arch = ARCH_ARM;
	toy_put(toy, LEAF, BYTES(0x70, 0x47));
	toy_put(toy, TESTED + CALL - 2, BYTES(0x98, 0x47));
	toy_put(toy, CLONE + CALL - 2, BYTES(0xe0, 0x47, 0x4f, 0xf0, 0x01, 0x07, 0x00, 0xdf));
	toy_add_exidx(toy, LEAF, FRAMELESS);
	toy_add_exidx(toy, TESTED, entry);
	toy_add_exidx(toy, CLONE, CANNOT_UNWIND);

	struct process *process = toy_start(toy, elf_vaddr);
	process->registers[PERF_ARM_LR] = TOY_BASE + TESTED + CALL + THUMB;
	process->registers[PERF_ARM_R11] = TOY_SP + 100;
	return process;
}

/* The size of TESTED's frame, found in a stack of nothing but return addresses into CLONE. */
static int64_t frame_size_at(struct toy_binary *toy, uint32_t entry, uint64_t elf_vaddr)
{
	AUTO_PROCESS struct process *process = start(toy, entry, elf_vaddr);

	for (size_t offset = 0; offset < STACK_CAPACITY; offset += 4)
		process_poke(process, offset, TOY_BASE + CLONE + CALL + THUMB);
	process->registers[PERF_ARM_R11] += 2 * (elf_vaddr != LEAF); /* no frame record */
	struct unwound_stack stack = process_walk(process);
	if (stack.truncation != TRUNCATION_NONE)
		return NOWHERE;
	return (int64_t)(stack.frames[stack.depth - 1].stack_pointer - TOY_SP);
}

static int64_t frame_size(uint32_t entry)
{
	return frame_size_at(&(struct toy_binary){ 0 }, entry, LEAF);
}

static void every_instruction_moves_the_stack_pointer_rightly(void **state)
{
	(void)state;
	assert_int_equal(frame_size(0x803fa8b0), 256 + 8);
	assert_int_equal(frame_size(0x800240af), 12 - 4 + 36);
	assert_int_equal(frame_size(0x808410b0), 8);
	assert_int_equal(frame_size(0x809b40a8), 100 - 4 + 8);
	assert_int_equal(frame_size(0x80b107a8), 12 + 8);
	assert_int_equal(frame_size(0x80b202a8), 0x204 + 8 + 8);
	assert_int_equal(frame_size(0x80b381a8), 16 + 4 + 8);
	assert_int_equal(frame_size(0x80baa8b0), 24 + 4 + 8);
	assert_int_equal(frame_size(0x80c1d1a8), 16 + 16 + 8);
	assert_int_equal(frame_size(0x80c703a8), 8 + 8);
	assert_int_equal(frame_size(0x80c802a8), 24 + 8);
}

static void refusals_and_reserved_instructions_lead_nowhere(void **state)
{
	(void)state;
	assert_int_equal(frame_size(CANNOT_UNWIND), NOWHERE);
	assert_int_equal(frame_size(0x808000a8), NOWHERE);
	assert_int_equal(frame_size(0x809da8b0), NOWHERE);
	assert_int_equal(frame_size(0x80b110a8), NOWHERE);
	assert_int_equal(frame_size(0x80ffa8b0), NOWHERE);
	assert_int_equal(frame_size(0x80a8a8b1), NOWHERE);
	assert_int_equal(frame_size(0x8101a800), NOWHERE);
	assert_int_equal(frame_size(0x8300a8b0), NOWHERE);
	assert_int_equal(frame_size(FRAMELESS), NOWHERE); /* yet it made a call */
}

static void long_programs_are_read_from_extab(void **state)
{
	struct toy_binary compact = { 0 }, with_personality = { .swap = true };

	(void)state;
	toy_put_word(&compact, TOY_EXTAB, 0x8101b281);
	toy_put_word(&compact, TOY_EXTAB + 4, 0x01a8b0b0);
	assert_int_equal(frame_size_at(&compact, TO_EXTAB, LEAF), 0x204 + 4 * 129 + 8);

	toy_put_word(&with_personality, TOY_EXTAB, 0x100);
	toy_put_word(&with_personality, TOY_EXTAB + 4, 0x01000000);
	toy_put_word(&with_personality, TOY_EXTAB + 8, 0xa8b0b0b0);
	assert_int_equal(frame_size_at(&with_personality, TO_EXTAB, LEAF), 12 + 8);
}

static void popping_sp_and_pc_is_a_signal_frame(void **state)
{
	AUTO_PROCESS struct process *process = start(&(struct toy_binary){ 0 }, 0x808e00b0, LEAF);

	(void)state;
	process_poke(process, 0, TOY_SP + 512);
	process_poke(process, 4, TOY_BASE + CLONE + CALL + THUMB);
	process_poke(process, 8, TOY_BASE + LEAF);
	assert_walk(process, TRUNCATION_NONE, LEAF, TESTED + CALL, LEAF, CLONE + CALL - 1);
}

/* The table says that the frame has 16 bytes of locals, then r4 and lr. */
static int64_t frame_size_before(struct bytes thumb_code)
{
	struct toy_binary toy = { 0 };

	toy_put(&toy, TESTED + 0x42, thumb_code);
	return frame_size_at(&toy, 0x8003a8b0, TESTED + 0x42);
}

static void the_way_ahead_is_followed_through_conditions_and_branches(void **state)
{
	(void)state;
	/* it eq; popeq {r4, pc}; add sp, #8; pop {r4, pc} */
	assert_int_equal(frame_size_before(BYTES(0x08, 0xbf, 0x10, 0xbd, 0x02, 0xb0, 0x10, 0xbd)),
			 16);
	/* b.w over a word; addw sp, sp, #4; pop {r4, pc} */
	assert_int_equal(frame_size_before(BYTES(0x00, 0xf0, 0x02, 0xb8, 0x10, 0xbd, 0x10, 0xbd,
						 0x0d, 0xf2, 0x04, 0x0d, 0x10, 0xbd)),
			 12);
	/* pop.w {r4, lr}; bx r3 */
	assert_int_equal(frame_size_before(BYTES(0xbd, 0xe8, 0x10, 0x40, 0x18, 0x47)), 8);
	/* subw sp, sp, #12; tbb [pc, r0] */
	assert_int_equal(frame_size_before(BYTES(0xad, 0xf2, 0x0c, 0x0d, 0xdf, 0xe8, 0x00, 0xf0)),
			 12);
	/* b to itself */
	assert_int_equal(frame_size_before(BYTES(0xfe, 0xe7)), 24);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_instruction_moves_the_stack_pointer_rightly),
		cmocka_unit_test(refusals_and_reserved_instructions_lead_nowhere),
		cmocka_unit_test(long_programs_are_read_from_extab),
		cmocka_unit_test(popping_sp_and_pc_is_a_signal_frame),
		cmocka_unit_test(the_way_ahead_is_followed_through_conditions_and_branches),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
