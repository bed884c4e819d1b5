#include <dwarf.h>

#include "base/memory.h"
#include "symbolize/unwind/expression.h"
#include "tests/support/scratch.h"

enum { STACK_START = 0x1000, CFA = 0x5000 };

#define FAILS UINT64_C(0xbad)
#define OPS(...) (const Dwarf_Op[]){ __VA_ARGS__ }, COUNT_OF(((const Dwarf_Op[]){ __VA_ARGS__ }))
#define NUMBER(value)                             \
	{                                         \
		DW_OP_consts, (Dwarf_Word)(value) \
	}

/* Register 1 holds the start of a stack of one word. */
static uint64_t evaluate_for(enum arch arch, const Dwarf_Op *ops, size_t count)
{
	static const uint8_t bytes[8] = { 1, 1, 1, 1, 1, 1, 1, 1 };
	struct stack_copy stack = { abi_of(arch), bytes, STACK_START, sizeof(bytes) };
	struct registers registers = { 0 };
	uint64_t cfa = CFA, result;

	registers_set(&registers, 1, STACK_START);
	return expression_evaluate(ops, count, &registers, &stack, &cfa, &result) ? result : FAILS;
}

static uint64_t evaluate(const Dwarf_Op *ops, size_t count)
{
	return evaluate_for(ARCH_X86_64, ops, count);
}

static void operators_follow_the_standard(void **state)
{
	static const struct {
		uint8_t atom;
		int64_t a, b, result;
	} cases[] = {
		{ DW_OP_and, 12, 10, 8 },   { DW_OP_or, 12, 10, 14 },
		{ DW_OP_xor, 12, 10, 6 },   { DW_OP_plus, 2, -3, -1 },
		{ DW_OP_minus, 2, 3, -1 },  { DW_OP_mul, -2, 3, -6 },
		{ DW_OP_div, -7, 2, -3 },   { DW_OP_div, INT64_MIN, -1, INT64_MIN },
		{ DW_OP_div, 1, 0, FAILS }, { DW_OP_mod, 7, 4, 3 },
		{ DW_OP_mod, 7, 0, FAILS }, { DW_OP_shl, 3, 2, 12 },
		{ DW_OP_shl, 3, 64, 0 },    { DW_OP_shr, -1, 63, 1 },
		{ DW_OP_shra, -8, 99, -1 }, { DW_OP_eq, 2, 2, 1 },
		{ DW_OP_ne, 2, 2, 0 },	    { DW_OP_lt, -1, 0, 1 },
		{ DW_OP_le, 0, 0, 1 },	    { DW_OP_gt, -1, 0, 0 },
		{ DW_OP_ge, 0, 1, 0 },	    { DW_OP_abs, 0, -4, 4 },
		{ DW_OP_neg, 0, 4, -4 },    { DW_OP_not, 0, 0, -1 },
		{ DW_OP_drop, 5, 6, 5 },    { DW_OP_over, 5, 6, 5 },
		{ DW_OP_swap, 5, 6, 5 },    { DW_OP_dup, 5, 6, 6 },
		{ DW_OP_rot, 5, 6, FAILS }, { DW_OP_fbreg, 5, 6, FAILS },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_int_equal(
			evaluate(OPS(NUMBER(cases[i].a), NUMBER(cases[i].b), { cases[i].atom })),
			cases[i].result);
	assert_int_equal(evaluate(OPS(NUMBER(1), NUMBER(2), NUMBER(3), { DW_OP_rot })), 2);
	assert_int_equal(
		evaluate(OPS(NUMBER(1), NUMBER(2), NUMBER(3), { DW_OP_rot }, { DW_OP_pick, 2 })),
		3);
	assert_int_equal(evaluate(OPS({ DW_OP_call_frame_cfa }, { DW_OP_plus_uconst, 8 })),
			 CFA + 8);
}

static void a_32_bit_machine_wraps_and_compares_at_32_bits(void **state)
{
	(void)state;
	assert_int_equal(evaluate_for(ARCH_I386, OPS(NUMBER(-1))), UINT32_MAX);
	assert_int_equal(evaluate_for(ARCH_I386, OPS(NUMBER(-1), { DW_OP_lit0 }, { DW_OP_lt })), 1);
	assert_int_equal(evaluate_for(ARCH_I386, OPS({ DW_OP_breg1, 4 }, { DW_OP_deref })),
			 0x01010101);
}

static void only_known_registers_and_copied_memory_are_read(void **state)
{
	(void)state;
	assert_int_equal(evaluate(OPS({ DW_OP_bregx, 1, 4 }, { DW_OP_deref_size, 4 })), 0x01010101);
	assert_int_equal(evaluate(OPS({ DW_OP_breg1, 1 }, { DW_OP_deref })), FAILS);
	assert_int_equal(evaluate(OPS({ DW_OP_breg1, (Dwarf_Word)-1 }, { DW_OP_deref })), FAILS);
	assert_int_equal(evaluate(OPS({ DW_OP_breg2 })), FAILS);
	assert_int_equal(evaluate(OPS({ DW_OP_bregx, 65 })), FAILS);
}

static void branches_go_by_byte_offsets_and_cannot_run_away(void **state)
{
	(void)state;
	/* Counts down from 3. */
	assert_int_equal(evaluate(OPS({ DW_OP_lit3, .offset = 0 }, { DW_OP_lit1, .offset = 1 },
				      { DW_OP_minus, .offset = 2 }, { DW_OP_dup, .offset = 3 },
				      { DW_OP_bra, (Dwarf_Word)-6, .offset = 4 })),
			 0);
	assert_int_equal(evaluate(OPS({ DW_OP_lit3 }, { DW_OP_skip, 1, .offset = 1 },
				      { DW_OP_lit4, .offset = 4 })),
			 3);
	assert_int_equal(evaluate(OPS({ DW_OP_lit3 }, { DW_OP_skip, (Dwarf_Word)-3, .offset = 1 })),
			 FAILS);
	assert_int_equal(evaluate(OPS({ DW_OP_lit3 }, { DW_OP_skip, (Dwarf_Word)-4, .offset = 1 })),
			 FAILS);
	assert_int_equal(evaluate(OPS({ DW_OP_lit3 }, { DW_OP_skip, (Dwarf_Word)-9, .offset = 1 })),
			 FAILS);
	assert_int_equal(evaluate(OPS({ DW_OP_nop })), FAILS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operators_follow_the_standard),
		cmocka_unit_test(a_32_bit_machine_wraps_and_compares_at_32_bits),
		cmocka_unit_test(only_known_registers_and_copied_memory_are_read),
		cmocka_unit_test(branches_go_by_byte_offsets_and_cannot_run_away),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
