/* Code that has no CFI: frame pointers, and the routines that stacks begin in. */
#include <dwarf.h>
#include <string.h>

#include "tests/symbolize/unwind/toy_binary.h"

enum { BARE = TOY_TEXT, LEAF = BARE + 0x100, ROOT = LEAF + 0x100, SIZE = 0x100, CALL = 0x10 };
enum { JIT = TOY_JIT - TOY_BASE, RIP = 16, X29 = 29, X30 = 30 };

#define X86_CALL 0xe8, 0, 0, 0, 0
#define ARM64_CALL 0, 0, 0, 0x94

/* LEAF has the CFI of a frameless function. In all three functions a call ends at CALL. */
static void add_functions(struct toy_binary *toy, struct bytes call)
{
	toy_describe(toy, LEAF, SIZE, NO_BYTES);
	toy_describe(toy, ROOT, SIZE, BYTES(DW_CFA_undefined, toy->arch == ARCH_ARM64 ? X30 : RIP));
	for (uint64_t function = BARE; function <= ROOT; function += SIZE)
		toy_put(toy, function + CALL - call.size, call);
}

static struct process *start_x86_64(struct toy_binary *toy, uint64_t elf_vaddr)
{
	toy->arch = ARCH_X86_64;
	add_functions(toy, BYTES(X86_CALL));
	return toy_start(toy, elf_vaddr);
}

static void generated_code_is_crossed_by_frame_pointers(void **state)
{
	AUTO_PROCESS struct process *process = start_x86_64(&(struct toy_binary){ 0 }, LEAF);

	(void)state;
	process->registers[PERF_X86_BP] = TOY_SP + 32;
	process_poke(process, 0, TOY_JIT + 0x21);
	process_poke(process, 32, TOY_SP + 64);
	process_poke(process, 40, TOY_JIT + 0x31);
	process_poke(process, 72, TOY_BASE + LEAF + CALL);
	process_poke(process, 80, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, LEAF, JIT + 0x20, JIT + 0x30, LEAF + CALL - 1,
		    ROOT + CALL - 1);

	process_poke(process, 32, TOY_SP + STACK_CAPACITY);
	assert_walk(process, TRUNCATION_COPY_TOO_SMALL, LEAF, JIT + 0x20, JIT + 0x30);
	process->state.stack_size = 4096;
	assert_walk(process, TRUNCATION_NO_CFI, LEAF, JIT + 0x20, JIT + 0x30);
	process_poke(process, 32, TOY_SP + 32);
	assert_walk(process, TRUNCATION_NO_CFI, LEAF, JIT + 0x20, JIT + 0x30);
}

static void an_implausible_frame_record_is_refused(void **state)
{
	AUTO_PROCESS struct process *process = start_x86_64(&(struct toy_binary){ 0 }, BARE);

	(void)state;
	process->registers[PERF_X86_BP] = TOY_SP + 32;
	process_poke(process, 32, TOY_SP + 64);
	process_poke(process, 40, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, BARE, ROOT + CALL - 1);

	process_poke(process, 40, TOY_BASE + ROOT + CALL + 8);
	assert_walk(process, TRUNCATION_NO_CFI, BARE);
	process_poke(process, 40, TOY_BASE + ROOT + CALL);
	process_poke(process, 32, 77);
	assert_walk(process, TRUNCATION_NO_CFI, BARE);
	process->registers[PERF_X86_BP] = TOY_SP + STACK_CAPACITY;
	assert_walk(process, TRUNCATION_NO_CFI, BARE);
}

static bool is_accepted(struct bytes instruction)
{
	struct toy_binary toy = { ARCH_X86_64 };

	add_functions(&toy, instruction);
	AUTO_PROCESS struct process *process = toy_start(&toy, JIT);
	process->registers[PERF_X86_BP] = TOY_SP;
	process_poke(process, 8, TOY_BASE + ROOT + CALL);
	return process_walk(process).depth == 2;
}

static void every_form_of_x86_call_is_known(void **state)
{
	(void)state;
	assert_true(is_accepted(BYTES(0x41, 0xff, 0xd3)));	       /* *%r11 */
	assert_true(is_accepted(BYTES(0xff, 0x10)));		       /* *(%rax) */
	assert_true(is_accepted(BYTES(0xff, 0x50, 8)));		       /* *8(%rax) */
	assert_true(is_accepted(BYTES(0xff, 0x54, 0x24, 8)));	       /* *8(%rsp) */
	assert_true(is_accepted(BYTES(0xff, 0x15, 1, 2, 3, 4)));       /* *n(%rip) */
	assert_true(is_accepted(BYTES(0xff, 0x14, 0xc5, 1, 2, 3, 4))); /* *n(,%rax,8) */
	assert_true(is_accepted(BYTES(0xff, 0x94, 0x24, 1, 2, 3, 4))); /* *n(%rsp) */
	assert_false(is_accepted(BYTES(0xff, 0xe0)));		       /* jmp */
	assert_false(is_accepted(BYTES(0xff, 0x50)));
}

static void an_arm64_caller_is_placed_by_its_own_frame_record(void **state)
{
	struct toy_binary toy = { ARCH_ARM64 };

	(void)state;
	add_functions(&toy, BYTES(ARM64_CALL));
	toy_describe(
		&toy, BARE, SIZE,
		BYTES(DW_CFA_def_cfa_offset, 48, DW_CFA_offset + X29, 6, DW_CFA_offset + X30, 5));
	AUTO_PROCESS struct process *process = toy_start(&toy, JIT);

	process->registers[PERF_ARM64_FP] = TOY_SP;
	process_poke(process, 0, TOY_SP + 96);
	process_poke(process, 8, TOY_BASE + BARE + CALL);
	process_poke(process, 104, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, JIT, BARE + CALL - 1, ROOT + CALL - 1);
	assert_int_equal(process_walk(process).frames[2].stack_pointer, TOY_SP + 144);

	process_poke(process, 8, TOY_BASE + LEAF + CALL);
	assert_walk(process, TRUNCATION_NO_CFI, JIT, LEAF + CALL - 1);
}

static void all_three_arm_frame_records_are_read(void **state)
{
	static const struct {
		unsigned fp;
		uint64_t points_at;
	} layouts[] = { { PERF_ARM_R7, 16 }, { PERF_ARM_R11, 16 }, { PERF_ARM_R11, 20 } };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		AUTO_PROCESS struct process *process =
			toy_start(&(struct toy_binary){ ARCH_ARM }, JIT);
		process->registers[layouts[i].fp] = TOY_SP + layouts[i].points_at;
		process_poke(process, 16, TOY_SP + 64 + layouts[i].points_at);
		process_poke(process, 20, TOY_JIT + 0x21);
		process_poke(process, 84, TOY_JIT + 0x30);
		assert_walk(process, TRUNCATION_NO_CFI, JIT, JIT + 0x1f, JIT + 0x2f);
	}
}

static void put_arm64_signal_frame(struct process *process)
{
	enum { REGISTERS_AT = 312, FPSIMD_AT = 592 };

	process_poke(process, REGISTERS_AT + 8 * PERF_ARM64_LR, TOY_BASE + ROOT + CALL);
	process_poke(process, REGISTERS_AT + 8 * PERF_ARM64_SP, TOY_SP + 5000);
	process_poke(process, REGISTERS_AT + 8 * PERF_ARM64_PC, TOY_BASE + LEAF);
	memcpy(process->stack + FPSIMD_AT, (const uint32_t[]){ 0x46508001, 528 }, 8);
}

static void an_arm64_signal_frame_is_crossed_without_the_vdso(void **state)
{
	struct toy_binary toy = { ARCH_ARM64 };

	(void)state;
	add_functions(&toy, BYTES(ARM64_CALL));
	AUTO_PROCESS struct process *process = toy_start(&toy, LEAF + 4);

	process->registers[PERF_ARM64_LR] = TOY_MISSING + 0x40;
	assert_walk(process, TRUNCATION_MISSING_BINARY, LEAF + 4, TOY_MISSING - TOY_BASE + 0x3f);
	put_arm64_signal_frame(process);
	assert_walk(process, TRUNCATION_NONE, LEAF + 4, TOY_MISSING - TOY_BASE + 0x40, LEAF,
		    ROOT + CALL - 1);
}

static void an_old_vdso_s_cfi_does_not_hide_the_interrupted_frame(void **state)
{
	struct toy_binary toy = { ARCH_ARM64 };

	(void)state;
	add_functions(&toy, BYTES(ARM64_CALL));
	toy_put(&toy, BARE, BYTES(0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4));
	toy_describe_signal_return(&toy, BARE - 4, 12,
				   BYTES(DW_CFA_def_cfa, X29, 16, DW_CFA_offset + X30, 1));
	AUTO_PROCESS struct process *process = toy_start(&toy, LEAF + 4);

	process->registers[PERF_ARM64_LR] = TOY_BASE + BARE;
	put_arm64_signal_frame(process);
	assert_walk(process, TRUNCATION_NONE, LEAF + 4, BARE, LEAF, ROOT + CALL - 1);
}

static enum truncation truncation_under(struct toy_binary *toy, uint64_t return_addr)
{
	AUTO_PROCESS struct process *process = start_x86_64(toy, LEAF);

	process_poke(process, 0, TOY_BASE + return_addr);
	struct unwound_stack stack = process_walk(process);
	assert_int_equal(stack.depth, 2);
	return stack.truncation;
}

static void only_a_program_s_entry_is_a_clean_end(void **state)
{
	struct toy_binary loader = { .entry = BARE };
	struct toy_binary library = { .entry = BARE, .is_library = true };
	struct toy_binary elsewhere = { .entry = BARE - SIZE };
	struct toy_binary described = { ARCH_X86_64, .entry = BARE };

	(void)state;
	toy_describe(&described, BARE, 4, BYTES(DW_CFA_undefined, RIP));
	assert_int_equal(truncation_under(&loader, BARE + CALL), TRUNCATION_NONE);
	assert_int_equal(truncation_under(&library, BARE + CALL), TRUNCATION_NO_CFI);
	assert_int_equal(truncation_under(&elsewhere, BARE + CALL), TRUNCATION_NO_CFI);
	assert_int_equal(truncation_under(&described, BARE + CALL), TRUNCATION_NO_CFI);
}

static void threads_and_goroutines_end_cleanly(void **state)
{
	struct toy_binary musl = { 0 }, go = { 0 };

	(void)state;
	toy_put(&musl, BARE + CALL, BYTES(0x89, 0xc7, 0x31, 0xc0, 0xb0, 0x3c, 0x0f, 0x05));
	assert_int_equal(truncation_under(&musl, BARE + CALL), TRUNCATION_NONE);
	toy_put(&go, BARE + 0x40, BYTES(0x90, X86_CALL, 0x90));
	assert_int_equal(truncation_under(&go, BARE + 0x41), TRUNCATION_NONE);
}

static void a_makecontext_stack_ends_at_the_function_it_returns_to(void **state)
{
	AUTO_PROCESS struct process *process = start_x86_64(&(struct toy_binary){ 0 }, LEAF + 4);

	(void)state;
	process_poke(process, 0, TOY_BASE + LEAF);
	process_poke(process, 8, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, LEAF + 4, LEAF);
}

static void clone_s_system_call_has_a_caller_only_in_the_parent(void **state)
{
	struct toy_binary toy = { ARCH_X86_64 };

	(void)state;
	toy_describe(&toy, BARE, 0x40, NO_BYTES);
	toy_put(&toy, BARE + 0x40, BYTES(0x0f, 0x05));
	AUTO_PROCESS struct process *process = start_x86_64(&toy, BARE + 0x42);

	assert_walk(process, TRUNCATION_NO_CFI, BARE + 0x42);
	process_poke(process, 0, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, BARE + 0x42, ROOT + CALL - 1);
}

static void a_boost_fiber_ends_at_its_trampoline(void **state)
{
	struct toy_binary toy = { 0 };

	(void)state;
	/* jmp *%rbx; finish: xor %rdi, %rdi; call _exit; hlt */
	toy_put(&toy, BARE + 0x3e, BYTES(0xff, 0xe3, 0x48, 0x31, 0xff, X86_CALL, 0xf4));
	AUTO_PROCESS struct process *process = start_x86_64(&toy, LEAF);
	process_poke(process, 0, TOY_BASE + BARE + 0x40);
	assert_walk(process, TRUNCATION_NONE, LEAF, BARE + 0x40);
	process_poke(process, 0, TOY_BASE + BARE + 0x80);
	assert_walk(process, TRUNCATION_NO_CFI, LEAF, BARE + 0x7f);
}

static void start_routines_are_known_without_names(void **state)
{
	enum { GLIBC = ROOT + SIZE, MUSL = GLIBC + SIZE, OUTER = MUSL + SIZE };
	struct toy_binary toy = { 0 };

	(void)state;
	toy_describe(&toy, GLIBC, SIZE, NO_BYTES);
	toy_put(&toy, GLIBC + CALL - 2, BYTES(0xff, 0xd0));
	toy_put(&toy, GLIBC + 0x80, BYTES(0xba, 0x3c, 0, 0, 0, 0x89, 0xd0, 0x0f, 0x05, 0xeb, 0xfa));
	toy_put(&toy, MUSL + CALL - 2, BYTES(0xff, 0xd3, 0x89, 0xc7, X86_CALL));
	toy_describe(&toy, OUTER, SIZE, NO_BYTES);
	toy_put(&toy, OUTER + CALL - 5, BYTES(0xe8));
	toy_put_word(&toy, OUTER + CALL - 4, (uint32_t)(GLIBC - (OUTER + CALL)));
	AUTO_PROCESS struct process *process = start_x86_64(&toy, LEAF);
	struct unwind_table *table = NULL;
	array_for_each (range, &process->ranges)
		table = range->table ? range->table : table;

	assert_int_equal(unwind_table_root_call(table, ROOT + CALL - 1, true),
			 ROOT_CALL_TO_PROGRAM);
	assert_int_equal(unwind_table_root_call(table, GLIBC + CALL - 1, true),
			 ROOT_CALL_TO_PROGRAM);
	assert_int_equal(unwind_table_root_call(table, MUSL + CALL - 1, true),
			 ROOT_CALL_TO_PROGRAM);
	assert_int_equal(unwind_table_root_call(table, OUTER + CALL - 1, true),
			 ROOT_CALL_TO_RUNTIME);
	assert_int_equal(unwind_table_root_call(table, LEAF + CALL - 1, true), ROOT_CALL_NONE);
	assert_int_equal(unwind_table_root_call(table, BARE + CALL - 1, true), ROOT_CALL_NONE);
	/* A stray pointer, as from a vtable, follows no call. */
	assert_int_equal(unwind_table_root_call(table, ROOT + 0x40, true), ROOT_CALL_NONE);
	assert_int_equal(unwind_table_root_call(table, ROOT + 0x40, false), ROOT_CALL_TO_PROGRAM);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(generated_code_is_crossed_by_frame_pointers),
		cmocka_unit_test(an_implausible_frame_record_is_refused),
		cmocka_unit_test(a_boost_fiber_ends_at_its_trampoline),
		cmocka_unit_test(start_routines_are_known_without_names),
		cmocka_unit_test(every_form_of_x86_call_is_known),
		cmocka_unit_test(an_arm64_caller_is_placed_by_its_own_frame_record),
		cmocka_unit_test(all_three_arm_frame_records_are_read),
		cmocka_unit_test(an_arm64_signal_frame_is_crossed_without_the_vdso),
		cmocka_unit_test(an_old_vdso_s_cfi_does_not_hide_the_interrupted_frame),
		cmocka_unit_test(only_a_program_s_entry_is_a_clean_end),
		cmocka_unit_test(threads_and_goroutines_end_cleanly),
		cmocka_unit_test(a_makecontext_stack_ends_at_the_function_it_returns_to),
		cmocka_unit_test(clone_s_system_call_has_a_caller_only_in_the_parent),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
