#include "symbolize/unwind/expression.h"

#include <dwarf.h>

enum { MAX_OPERANDS = 32, MAX_STEPS = 512, BRANCH_OP_SIZE = 3 };

/* After a fault, `failed` stays set and every operand reads as 0. */
struct evaluation {
	const struct registers *registers;
	struct stack_copy *stack;
	const uint64_t *cfa;
	uint64_t operands[MAX_OPERANDS];
	size_t depth;
	bool failed;
};

static void push(struct evaluation *e, uint64_t value)
{
	e->failed = e->failed || e->depth == MAX_OPERANDS;
	if (!e->failed)
		e->operands[e->depth++] = value & e->stack->abi->word_mask;
}

static uint64_t peek(struct evaluation *e, uint64_t below_top)
{
	e->failed = e->failed || below_top >= e->depth;
	return e->failed ? 0 : e->operands[e->depth - 1 - below_top];
}

static uint64_t pop(struct evaluation *e)
{
	uint64_t top = peek(e, 0);
	e->depth -= !e->failed;
	return top;
}

static int64_t as_signed(const struct evaluation *e, uint64_t value)
{
	return e->stack->abi->word_size == 4 ? (int32_t)value : (int64_t)value;
}

static void push_register(struct evaluation *e, uint64_t number, uint64_t offset)
{
	uint64_t value = 0;

	e->failed = e->failed || !registers_get(e->registers, number, &value);
	push(e, value + offset);
}

static void dereference(struct evaluation *e, uint64_t size)
{
	uint64_t address = pop(e), value = 0;

	e->failed = e->failed || (size != 4 && size != 8) ||
		    !stack_copy_read_sized(e->stack, address, (unsigned)size, &value);
	push(e, value);
}

static uint64_t combine(struct evaluation *e, uint8_t atom, uint64_t a, uint64_t b)
{
	int64_t signed_a = as_signed(e, a), signed_b = as_signed(e, b);

	switch (atom) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		if (!b)
			break;
		return signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
	case DW_OP_mod:
		if (!b)
			break;
		return a % b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (uint64_t)(signed_a >> (b < 64 ? b : 63));
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return signed_a < signed_b;
	case DW_OP_le:
		return signed_a <= signed_b;
	case DW_OP_gt:
		return signed_a > signed_b;
	case DW_OP_ge:
		return signed_a >= signed_b;
	default:
		break;
	}
	e->failed = true;
	return 0;
}

/* Moves the top operand down to be the last of the top `count`. */
static void sink(struct evaluation *e, size_t count)
{
	uint64_t top = peek(e, 0);

	peek(e, count - 1);
	if (e->failed)
		return;
	uint64_t *lowest = &e->operands[e->depth - count];
	memmove(lowest + 1, lowest, (count - 1) * sizeof(*lowest));
	*lowest = top;
}

static void execute(struct evaluation *e, const Dwarf_Op *op)
{
	uint64_t top;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		push(e, op->atom - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_consts:
		push(e, op->number);
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		push_register(e, op->atom - DW_OP_breg0, op->number);
		break;
	case DW_OP_bregx:
		push_register(e, op->number, op->number2);
		break;
	case DW_OP_call_frame_cfa:
		e->failed = !e->cfa;
		push(e, e->cfa ? *e->cfa : 0);
		break;
	case DW_OP_deref:
		dereference(e, e->stack->abi->word_size);
		break;
	case DW_OP_deref_size:
		dereference(e, op->number);
		break;
	case DW_OP_dup:
		push(e, peek(e, 0));
		break;
	case DW_OP_over:
		push(e, peek(e, 1));
		break;
	case DW_OP_pick:
		push(e, peek(e, op->number));
		break;
	case DW_OP_drop:
		pop(e);
		break;
	case DW_OP_swap:
		sink(e, 2);
		break;
	case DW_OP_rot:
		sink(e, 3);
		break;
	case DW_OP_abs:
		top = pop(e);
		push(e, as_signed(e, top) < 0 ? -top : top);
		break;
	case DW_OP_neg:
		push(e, -pop(e));
		break;
	case DW_OP_not:
		push(e, ~pop(e));
		break;
	case DW_OP_plus_uconst:
		push(e, pop(e) + op->number);
		break;
	case DW_OP_nop:
	case DW_OP_stack_value:
		break;
	default:
		top = pop(e);
		push(e, combine(e, op->atom, pop(e), top));
	}
}

/* The index of the operation that the branch at `from` leads to, or `count` for the end. */
static size_t branch_target(struct evaluation *e, const Dwarf_Op *ops, size_t count, size_t from)
{
	int64_t target = (int64_t)ops[from].offset + BRANCH_OP_SIZE + (int16_t)ops[from].number;

	for (size_t i = 0; i < count && target >= 0; i++)
		if ((int64_t)ops[i].offset == target)
			return i;
	e->failed = e->failed || target < (int64_t)ops[count - 1].offset;
	return count;
}

bool expression_evaluate(const Dwarf_Op *ops, size_t count, const struct registers *registers,
			 struct stack_copy *stack, const uint64_t *cfa, uint64_t *result)
{
	struct evaluation e = { .registers = registers, .stack = stack, .cfa = cfa };
	size_t next = 0;

	for (int steps = 0; next < count && !e.failed; steps++) {
		uint8_t atom = ops[next].atom;
		if (steps == MAX_STEPS)
			return false;
		if (atom == DW_OP_skip || atom == DW_OP_bra)
			next = atom == DW_OP_skip || pop(&e) ? branch_target(&e, ops, count, next) :
							       next + 1;
		else
			execute(&e, &ops[next++]);
	}
	*result = pop(&e);
	return !e.failed;
}
