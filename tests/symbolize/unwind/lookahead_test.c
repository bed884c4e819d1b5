/* Code without CFI that is followed to its return, and CFI that points into the red zone. */
#include <dwarf.h>

#include "tests/symbolize/unwind/toy_binary.h"

enum { BARE = TOY_TEXT, DECOY = BARE + 0x100, ROOT = DECOY + 0x100, SIZE = 0x100, CALL = 0x10 };
enum { RIP = 16, X30 = 30, FROM_ROOT = ROOT + CALL - 1 };

#define CALL_RAX 0xff, 0xd0
#define RET 0xc3
#define WORDS(...)                                          \
	((struct bytes){ (const uint32_t[]){ __VA_ARGS__ }, \
			 sizeof((const uint32_t[]){ __VA_ARGS__ }) })

/* Every word of the stack is a stale return address, so that a wrong rule gives a wrong caller. */
static struct process *start(enum arch arch, struct bytes code, struct bytes cfi)
{
	struct toy_binary toy = { .arch = arch };
	bool is_arm = arch == ARCH_ARM64;

	for (uint64_t function = DECOY; function <= ROOT; function += SIZE) {
		toy_describe(&toy, function, SIZE, BYTES(DW_CFA_undefined, is_arm ? X30 : RIP));
		toy_put(&toy, function + CALL - 4,
			is_arm ? BYTES(0, 0, 0, 0x94) : BYTES(0x90, 0x90, CALL_RAX));
	}
	if (cfi.size)
		toy_describe(&toy, BARE, SIZE, cfi);
	if (!is_arm)
		toy_put(&toy, BARE, code);
	for (size_t i = 0; is_arm && i < code.size / 4; i++)
		toy_put_word(&toy, BARE + 4 * i, ((const uint32_t *)code.data)[i]);

	struct process *process = toy_start(&toy, BARE);
	for (size_t offset = 0; offset < STACK_CAPACITY; offset += 8)
		process_poke(process, offset, TOY_BASE + DECOY + CALL);
	if (is_arm)
		process->registers[PERF_ARM64_LR] = TOY_BASE + DECOY + CALL;
	return process;
}

#define assert_returns_through(arch, code, offset)                                  \
	do {                                                                        \
		AUTO_PROCESS struct process *process = start(arch, code, NO_BYTES); \
		process_poke(process, offset, TOY_BASE + ROOT + CALL);              \
		assert_walk(process, TRUNCATION_NONE, BARE, FROM_ROOT);             \
	} while (0)

#define assert_cut(arch, code)                                                      \
	do {                                                                        \
		AUTO_PROCESS struct process *process = start(arch, code, NO_BYTES); \
		assert_walk(process, TRUNCATION_NO_CFI, BARE);                      \
	} while (0)

static void x86_code_is_followed_through_loops_to_its_epilogue(void **state)
{
	(void)state;
	/* rep movsq; ret, as in musl's memcpy */
	assert_returns_through(ARCH_X86_64, BYTES(0xf3, 0x48, 0xa5, RET), 0);
	/* again: add %rax, %rbp; jne again; pop %rbp; pop %rbx; ret, as in GMP */
	assert_returns_through(ARCH_X86_64, BYTES(0x48, 0x01, 0xc5, 0x75, 0xfb, 0x5d, 0x5b, RET),
			       16);
	/* push %rbx; sub $16, %rsp; call *%rax; add $16, %rsp; pop %rbx; ret */
	assert_returns_through(
		ARCH_X86_64,
		BYTES(0x53, 0x48, 0x83, 0xec, 16, CALL_RAX, 0x48, 0x83, 0xc4, 16, 0x5b, RET), 0);
	/* pop %rbx; jmp *%rax, which is a tail call */
	assert_returns_through(ARCH_X86_64, BYTES(0x5b, 0xff, 0xe0), 8);
}

static void a_realigned_frame_is_found_through_its_saved_pointer(void **state)
{
	/* mov 8(%rsp), %rsi; mov -8(%rsi), %rbx; mov %rsi, %rsp; ret */
	AUTO_PROCESS struct process *process = start(
		ARCH_X86_64,
		BYTES(0x48, 0x8b, 0x74, 0x24, 8, 0x48, 0x8b, 0x5e, 0xf8, 0x48, 0x89, 0xf4, RET),
		NO_BYTES);

	(void)state;
	process_poke(process, 8, TOY_SP + 72);
	process_poke(process, 72, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, BARE, FROM_ROOT);
}

static void callers_without_cfi_are_followed_from_their_calls(void **state)
{
	/* pop %rbp; ret; and its caller: call *%rax; leave; ret */
	AUTO_PROCESS struct process *process =
		start(ARCH_X86_64, BYTES(0x5d, RET, CALL_RAX, 0xc9, RET), NO_BYTES);

	(void)state;
	process_poke(process, 0, TOY_SP + 48);
	process_poke(process, 8, TOY_BASE + BARE + 4);
	process_poke(process, 56, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, BARE, BARE + 3, FROM_ROOT);
}

static void doubtful_x86_code_gives_no_caller(void **state)
{
	(void)state;
	/* A call that never returns, and the next function: a leaf, or one that calls. */
	assert_cut(ARCH_X86_64, BYTES(CALL_RAX, 0x31, 0xc0, RET));
	assert_cut(ARCH_X86_64,
		   BYTES(CALL_RAX, 0x48, 0x83, 0xec, 8, CALL_RAX, 0x48, 0x83, 0xc4, 8, RET));
	/* A switch: jmp *%rax */
	assert_cut(ARCH_X86_64, BYTES(0xff, 0xe0));
	/* Paths that disagree: je skip; pop %rbx; ret; skip: ret */
	assert_cut(ARCH_X86_64, BYTES(0x74, 2, 0x5b, RET, RET));
	/* A loop that moves the stack: again: pop %rax; jne again; ret */
	assert_cut(ARCH_X86_64, BYTES(0x58, 0x75, 0xfd, RET));
	/* add %rax, %rsp; ret */
	assert_cut(ARCH_X86_64, BYTES(0x48, 0x01, 0xc4, RET));
	/* A switch to another fiber: mov (%rdi), %rsp; ret */
	assert_cut(ARCH_X86_64, BYTES(0x48, 0x8b, 0x27, RET));
}

static void a_followed_caller_must_come_after_a_call(void **state)
{
	AUTO_PROCESS struct process *process = start(ARCH_X86_64, BYTES(0x5b, RET), NO_BYTES);

	(void)state;
	process_poke(process, 8, TOY_BASE + ROOT + CALL + 8);
	assert_walk(process, TRUNCATION_NO_CFI, BARE);
	process->state.stack_size = 8;
	assert_walk(process, TRUNCATION_COPY_TOO_SMALL, BARE);
}

static void arm64_code_is_followed(void **state)
{
	const uint32_t nop = 0xd503201f, ret = 0xd65f03c0, blr = 0xd63f0000;
	const uint32_t push_record = 0xa9bf7bfd, pop_record = 0xa8c17bfd;
	AUTO_PROCESS struct process *prologue =
		start(ARCH_ARM64, WORDS(push_record, blr, pop_record, ret), NO_BYTES);

	(void)state;
	prologue->registers[PERF_ARM64_LR] = TOY_BASE + ROOT + CALL;
	assert_walk(prologue, TRUNCATION_NONE, BARE, FROM_ROOT);
	assert_returns_through(ARCH_ARM64, WORDS(blr, pop_record, ret), 8);
	/* ld1 {v8.1d-v11.1d}, [sp], #32, and then autiasp and retaa */
	assert_returns_through(ARCH_ARM64, WORDS(0x0cdf2fe8, pop_record, 0xd50323bf, 0xd65f0bff),
			       40);
	/* mov x12, #0x1010; add sp, sp, x12 */
	assert_returns_through(ARCH_ARM64, WORDS(0xd282020c, 0x8b2c63ff, pop_record, ret), 0x1018);
	/* A call that never returns; a switch; and addvl sp, sp, #1. */
	assert_cut(ARCH_ARM64, WORDS(blr, nop, push_record, pop_record, ret));
	assert_cut(ARCH_ARM64, WORDS(0xd61f0220));
	assert_cut(ARCH_ARM64, WORDS(0x043f503f, pop_record, ret));
}

static void a_pointer_in_the_red_zone_is_found_higher_in_its_frame(void **state)
{
	AUTO_PROCESS struct process *process =
		start(ARCH_X86_64, BYTES(0x90),
		      BYTES(DW_CFA_def_cfa_expression, 5, DW_OP_breg7, 0x78, DW_OP_deref,
			    DW_OP_plus_uconst, 8));

	(void)state;
	assert_walk(process, TRUNCATION_NO_CFI, BARE);
	process_poke(process, 280, TOY_SP + 1000);
	process_poke(process, 1000, TOY_BASE + ROOT + CALL);
	assert_walk(process, TRUNCATION_NONE, BARE, FROM_ROOT);
	process_poke(process, 16, TOY_SP + 600);
	assert_walk(process, TRUNCATION_NO_CFI, BARE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(x86_code_is_followed_through_loops_to_its_epilogue),
		cmocka_unit_test(a_realigned_frame_is_found_through_its_saved_pointer),
		cmocka_unit_test(callers_without_cfi_are_followed_from_their_calls),
		cmocka_unit_test(doubtful_x86_code_gives_no_caller),
		cmocka_unit_test(a_followed_caller_must_come_after_a_call),
		cmocka_unit_test(arm64_code_is_followed),
		cmocka_unit_test(a_pointer_in_the_red_zone_is_found_higher_in_its_frame),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
