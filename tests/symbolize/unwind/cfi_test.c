/* Rules from hand-written DWARF CFI, and why walks by them end. */
#include <dwarf.h>
#include <lzma.h>
#include <string.h>

#include "tests/symbolize/unwind/toy_binary.h"

/* Functions of 0x100 bytes. A return address is 0x11 into one, and so a caller's frame 0x10. */
enum { A = TOY_TEXT, B = A + 0x100, C = B + 0x100, ROOT = C + 0x100, SIZE = 0x100, CALL = 0x10 };
enum { RBX = 3, RIP = 16, X29 = 29, X30 = 30 };

static uint64_t return_into(uint64_t function)
{
	return TOY_BASE + function + CALL + 1;
}

static void add_root(struct toy_binary *toy)
{
	toy_describe(toy, ROOT, SIZE, BYTES(DW_CFA_undefined, toy->arch == ARCH_ARM64 ? X30 : RIP));
}

/* An x86-64 process interrupted at A, which has this CFI. B has that of a frameless function. */
static struct process *start_in(struct bytes program)
{
	struct toy_binary toy = { ARCH_X86_64 };

	toy_describe(&toy, A, SIZE, program);
	toy_describe(&toy, B, SIZE, NO_BYTES);
	add_root(&toy);
	return toy_start(&toy, A);
}

static void an_undefined_or_zero_return_address_ends_a_stack(void **state)
{
	AUTO_PROCESS struct process *process = start_in(NO_BYTES);

	(void)state;
	process_poke(process, 0, return_into(B));
	assert_walk(process, TRUNCATION_NONE, A, B + CALL);
	process_poke(process, 8, return_into(ROOT));
	process_poke(process, 16, return_into(B));
	assert_walk(process, TRUNCATION_NONE, A, B + CALL, ROOT + CALL);
}

static void a_call_may_be_the_last_instruction(void **state)
{
	AUTO_PROCESS struct process *process = start_in(NO_BYTES);

	(void)state;
	process_poke(process, 0, TOY_BASE + B);
	assert_walk(process, TRUNCATION_NONE, A, B - 1);
}

static void each_cause_is_told_apart(void **state)
{
	AUTO_PROCESS struct process *process = start_in(NO_BYTES);

	(void)state;
	process_poke(process, 0, TOY_MISSING + 1);
	assert_walk(process, TRUNCATION_MISSING_BINARY, A, TOY_MISSING - TOY_BASE);
	process_poke(process, 0, 0x1234);
	assert_walk(process, TRUNCATION_NO_CFI, A);
	process_poke(process, 0, return_into(C));
	assert_walk(process, TRUNCATION_NO_CFI, A, C + CALL);
	process_poke(process, 0, return_into(B));
	process->state.stack_size = process->state.stack_capacity = 15;
	assert_walk(process, TRUNCATION_COPY_TOO_SMALL, A, B + CALL);
	toy_jump(process, TOY_BASE - 1);
	assert_walk(process, TRUNCATION_NO_CFI, UINT64_MAX);
}

static void a_larger_copy_is_not_blamed_at_the_top_of_a_stack(void **state)
{
	AUTO_PROCESS struct process *process = start_in(BYTES(DW_CFA_def_cfa_offset, 64));
	AUTO_PROCESS struct process *huge =
		start_in(BYTES(DW_CFA_def_cfa_offset, 0x80, 0x80, 0x01));

	(void)state;
	process->state.stack_size = huge->state.stack_size = 32;
	process->registers[PERF_X86_SP] = huge->registers[PERF_X86_SP] = TOY_SP - 32;
	assert_walk(process, TRUNCATION_NO_CFI, A);
	/* The kernel stopped at an untouched page of a large frame. */
	assert_walk(huge, TRUNCATION_COPY_TOO_SMALL, A);
	/* The recorder trimmed the copy. */
	process->state.stack_size = 24;
	assert_walk(process, TRUNCATION_COPY_TOO_SMALL, A);
	/* The stack pointer's own page was absent. */
	process->state.stack_size = 0;
	assert_walk(process, TRUNCATION_COPY_TOO_SMALL, A);
}

static void a_table_that_cannot_serve_is_a_missing_binary(void **state)
{
	struct toy_binary debug_only = { ARCH_X86_64, .is_debug_only = true };
	struct toy_binary foreign = { ARCH_I386 };
	AUTO_PROCESS struct process *process = process_create(ARCH_X86_64);

	(void)state;
	toy_describe(&foreign, A, SIZE, NO_BYTES);
	process_map_files(process, TOY_BASE, NULL, toy_open(&debug_only));
	process_map_files(process, 2 * TOY_BASE, toy_open(&foreign), NULL);
	process_map_files(process, 3 * TOY_BASE, NULL, NULL);
	process->registers[PERF_X86_SP] = TOY_SP;
	for (uint64_t i = 0; i < 3; i++) {
		toy_jump(process, (i + 1) * TOY_BASE + A);
		assert_walk(process, TRUNCATION_MISSING_BINARY, i * TOY_BASE + A);
	}
}

static void missing_registers_end_a_walk_at_once(void **state)
{
	AUTO_PROCESS struct process *process = start_in(NO_BYTES);

	(void)state;
	process->state.register_mask = 1 << PERF_X86_IP;
	assert_walk(process, TRUNCATION_NO_CFI, A);
	process->state.register_mask = 1 << PERF_X86_SP;
	assert_int_equal(process_walk(process).depth, 0);
	process->state.machine = ARCH_UNKNOWN;
	assert_int_equal(process_walk(process).truncation, TRUNCATION_NO_CFI);
	process->state.abi = 0; /* a kernel thread */
	assert_int_equal(process_walk(process).truncation, TRUNCATION_NONE);
}

/* As in _dl_runtime_resolve. */
static void a_cfa_may_need_a_register_saved_frames_earlier(void **state)
{
	struct toy_binary toy = { ARCH_X86_64 };

	(void)state;
	toy_describe(&toy, A, SIZE, BYTES(DW_CFA_def_cfa_offset, 16, DW_CFA_offset + RBX, 2));
	toy_describe(&toy, B, SIZE, NO_BYTES);
	toy_describe(&toy, C, SIZE, BYTES(DW_CFA_def_cfa, RBX, 32));
	add_root(&toy);
	AUTO_PROCESS struct process *process = toy_start(&toy, A);

	process->registers[PERF_X86_BX] = TOY_SP + 400;
	process_poke(process, 0, TOY_SP + 200);
	process_poke(process, 8, return_into(B));
	process_poke(process, 16, return_into(C));
	process_poke(process, 224, return_into(ROOT));
	assert_walk(process, TRUNCATION_NONE, A, B + CALL, C + CALL, ROOT + CALL);
	assert_int_equal(process_walk(process).frames[3].stack_pointer, TOY_SP + 232);
}

/* As in vfork. */
static void a_return_address_in_a_register_serves_once(void **state)
{
	AUTO_PROCESS struct process *process = start_in(BYTES(DW_CFA_register, RIP, RBX));

	(void)state;
	process->registers[PERF_X86_BX] = return_into(ROOT);
	assert_walk(process, TRUNCATION_NONE, A, ROOT + CALL);
	process->registers[PERF_X86_BX] = return_into(A);
	assert_walk(process, TRUNCATION_NO_CFI, A, A + CALL);
}

static void a_rule_that_does_not_climb_leads_nowhere(void **state)
{
	AUTO_PROCESS struct process *process =
		start_in(BYTES(DW_CFA_def_cfa_offset, 0, DW_CFA_offset + RIP, 0));

	(void)state;
	process_poke(process, 0, return_into(A));
	assert_walk(process, TRUNCATION_NO_CFI, A);
}

static void a_signal_frame_leads_to_the_very_instruction_on_any_stack(void **state)
{
	struct toy_binary toy = { ARCH_X86_64 };

	(void)state;
	toy_describe(&toy, A, SIZE - 1, NO_BYTES);
	toy_describe_signal_return(&toy, B - 1, SIZE,
				   BYTES(DW_CFA_def_cfa_expression, 3, DW_OP_breg7, 0, DW_OP_deref,
					 DW_CFA_expression, RIP, 2, DW_OP_breg7, 8));
	toy_describe(&toy, C, SIZE, NO_BYTES);
	add_root(&toy);
	AUTO_PROCESS struct process *process = toy_start(&toy, A);

	process_poke(process, 0, TOY_BASE + B);
	process_poke(process, 8, TOY_SP + 512);
	process_poke(process, 16, TOY_BASE + C);
	process_poke(process, 512, return_into(ROOT));
	assert_walk(process, TRUNCATION_NONE, A, B, C, ROOT + CALL);
	process_poke(process, 8, TOY_SP / 2);
	assert_walk(process, TRUNCATION_NOT_COPIED, A, B, C);
	process_poke(process, 8, TOY_SP);
	assert_walk(process, TRUNCATION_NO_CFI, A, B);
}

static void rows_hold_for_their_own_addresses_in_any_order(void **state)
{
	const struct bytes program =
		BYTES(DW_CFA_def_cfa_offset, 16, DW_CFA_advance_loc + 4, DW_CFA_remember_state,
		      DW_CFA_def_cfa_offset, 8, DW_CFA_advance_loc + 4, DW_CFA_restore_state);

	(void)state;
	for (uint64_t first = 0; first < 12; first++) {
		AUTO_PROCESS struct process *process = start_in(program);
		process_poke(process, 0, return_into(ROOT) + 1);
		process_poke(process, 8, return_into(ROOT));
		for (uint64_t i = 0; i < 12; i++) {
			uint64_t offset = (first + 12 - i) % 12;
			toy_jump(process, TOY_BASE + A + offset);
			assert_walk(process, TRUNCATION_NONE, A + offset,
				    ROOT + CALL + (offset / 4 == 1));
		}
	}
}

static void a_row_ends_with_its_function(void **state)
{
	AUTO_PROCESS struct process *process = start_in(BYTES(
		DW_CFA_def_cfa_offset, 64, DW_CFA_advance_loc2, 0, 4, DW_CFA_def_cfa_offset, 8));

	(void)state;
	process_poke(process, 0, return_into(ROOT));
	assert_walk(process, TRUNCATION_NONE, A);
	toy_jump(process, TOY_BASE + B);
	assert_walk(process, TRUNCATION_NONE, B, ROOT + CALL);
}

static void discarded_and_overlapping_entries_hide_nothing(void **state)
{
	struct toy_binary toy = { ARCH_X86_64, .cfi_section = ".debug_frame" };
	const struct bytes wrong = BYTES(DW_CFA_def_cfa_offset, 64);

	(void)state;
	toy_describe(&toy, 0, TOY_SIZE, wrong);
	toy_describe(&toy, A, 4 * SIZE, wrong);
	toy_describe(&toy, B, SIZE, NO_BYTES);
	add_root(&toy);
	AUTO_PROCESS struct process *process = toy_start(&toy, A);

	process_poke(process, 0, return_into(ROOT));
	assert_walk(process, TRUNCATION_NONE, A);
	toy_jump(process, TOY_BASE + B);
	assert_walk(process, TRUNCATION_NONE, B, ROOT + CALL);
	toy_jump(process, TOY_BASE + A - 1);
	assert_walk(process, TRUNCATION_NO_CFI, A - 1);
}

static void assert_costs_only_its_function(struct bytes program)
{
	AUTO_PROCESS struct process *process = start_in(program);

	process_poke(process, 0, return_into(ROOT));
	assert_walk(process, TRUNCATION_NO_CFI, A);
	toy_jump(process, TOY_BASE + B);
	assert_walk(process, TRUNCATION_NONE, B, ROOT + CALL);
}

static void a_wild_program_costs_only_its_function(void **state)
{
	static uint8_t long_program[(1 << 20) + 1];

	(void)state;
	assert_costs_only_its_function(BYTES(DW_CFA_undefined, 0xff, 0xff, 0xff, 0x3f));
	assert_costs_only_its_function(BYTES(DW_CFA_restore_state));
	assert_costs_only_its_function(BYTES(DW_CFA_def_cfa_expression, 100));
	assert_costs_only_its_function(BYTES(DW_CFA_def_cfa_expression, 3, DW_OP_skip, 0xfd, 0xff));
	assert_costs_only_its_function(BYTES(DW_CFA_def_cfa, 100, 8));
	assert_costs_only_its_function(BYTES(DW_CFA_same_value, RIP));
	assert_costs_only_its_function(BYTES(DW_CFA_high_user));
	assert_costs_only_its_function((struct bytes){ long_program, sizeof(long_program) });
	memset(long_program, DW_CFA_remember_state, 2000);
	assert_costs_only_its_function((struct bytes){ long_program, 2000 });
}

static void cfi_is_found_in_mini_debug_info(void **state)
{
	struct toy_binary inner = { ARCH_X86_64, .cfi_section = ".debug_frame",
				    .is_debug_only = true };
	struct toy_binary outer = { ARCH_X86_64 };
	uint8_t packed[4096];
	size_t size = 0;

	(void)state;
	toy_describe(&inner, A, SIZE, NO_BYTES);
	add_root(&inner);
	AUTO_BUFFER struct buffer bytes = toy_write(&inner);
	assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, (uint8_t *)bytes.data,
						 bytes.size, packed, &size, sizeof(packed)),
			 LZMA_OK);
	outer.debug_data = (struct bytes){ packed, size };
	AUTO_PROCESS struct process *process = toy_start(&outer, A);

	process_poke(process, 0, return_into(ROOT));
	assert_walk(process, TRUNCATION_NONE, A, ROOT + CALL);
}

static void the_other_byte_order_is_read(void **state)
{
	struct toy_binary toy = { ARCH_ARM64, .swap = true };

	(void)state;
	toy_describe(&toy, A, SIZE, NO_BYTES);
	toy_describe(
		&toy, B, SIZE,
		BYTES(DW_CFA_def_cfa, X29, 16, DW_CFA_offset + X29, 2, DW_CFA_offset + X30, 1));
	add_root(&toy);
	AUTO_PROCESS struct process *process = toy_start(&toy, A);

	process->registers[PERF_ARM64_LR] = return_into(B);
	process->registers[PERF_ARM64_FP] = TOY_SP + 32;
	process_poke(process, 32, TOY_SP + 96);
	process_poke(process, 40, return_into(B));
	process_poke(process, 104, return_into(ROOT));
	assert_walk(process, TRUNCATION_NONE, A, B + CALL, B + CALL, ROOT + CALL);
}

/* Android's kernels have addresses of 39 bits, and sign with all the bits above. */
static void signatures_are_stripped_whatever_the_address_size(void **state)
{
	static const unsigned sizes[] = { 48, 47, 42, 39, 36 };
	struct toy_binary toy = { ARCH_ARM64 };

	(void)state;
	toy_describe(&toy, A, SIZE,
		     BYTES(DW_CFA_AARCH64_negate_ra_state, DW_CFA_def_cfa_offset, 16,
			   DW_CFA_offset + X30, 1));
	add_root(&toy);
	AUTO_PROCESS struct process *process = toy_start(&toy, A);

	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		uint64_t signature = (UINT64_MAX >> 9) & (UINT64_MAX << sizes[i]);
		process_poke(process, 8, return_into(A) | signature);
		process_poke(process, 24, return_into(ROOT) | signature);
		assert_walk(process, TRUNCATION_NONE, A, A + CALL, ROOT + CALL);
	}
	/* A stack that high shows that those bits are part of the address. */
	process->registers[PERF_ARM64_SP] = UINT64_C(0xffff00000000);
	assert_walk(process, TRUNCATION_NO_CFI, A);
}

static void a_walk_asks_once_for_each_mapping(void **state)
{
	struct toy_binary other = { ARCH_X86_64 };
	AUTO_PROCESS struct process *process = start_in(NO_BYTES);

	(void)state;
	toy_describe(&other, A, SIZE, NO_BYTES);
	process_map_files(process, 2 * TOY_BASE, toy_open(&other), NULL);
	for (size_t i = 0; i < STACK_CAPACITY / 8; i++)
		process_poke(process, 8 * i, return_into(A) + i % 2 * TOY_BASE);

	struct unwound_stack stack = process_walk(process);
	assert_int_equal(stack.depth, STACK_CAPACITY / 8 + 1);
	assert_int_equal(stack.truncation, TRUNCATION_COPY_TOO_SMALL);
	assert_int_equal(process->times_located, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_undefined_or_zero_return_address_ends_a_stack),
		cmocka_unit_test(a_call_may_be_the_last_instruction),
		cmocka_unit_test(each_cause_is_told_apart),
		cmocka_unit_test(a_larger_copy_is_not_blamed_at_the_top_of_a_stack),
		cmocka_unit_test(a_table_that_cannot_serve_is_a_missing_binary),
		cmocka_unit_test(missing_registers_end_a_walk_at_once),
		cmocka_unit_test(a_cfa_may_need_a_register_saved_frames_earlier),
		cmocka_unit_test(a_return_address_in_a_register_serves_once),
		cmocka_unit_test(a_rule_that_does_not_climb_leads_nowhere),
		cmocka_unit_test(a_signal_frame_leads_to_the_very_instruction_on_any_stack),
		cmocka_unit_test(rows_hold_for_their_own_addresses_in_any_order),
		cmocka_unit_test(a_row_ends_with_its_function),
		cmocka_unit_test(discarded_and_overlapping_entries_hide_nothing),
		cmocka_unit_test(a_wild_program_costs_only_its_function),
		cmocka_unit_test(cfi_is_found_in_mini_debug_info),
		cmocka_unit_test(the_other_byte_order_is_read),
		cmocka_unit_test(signatures_are_stripped_whatever_the_address_size),
		cmocka_unit_test(a_walk_asks_once_for_each_mapping),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
