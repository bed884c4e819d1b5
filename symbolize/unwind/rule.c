#include "symbolize/unwind/rule.h"

#include <dwarf.h>

#include "symbolize/unwind/expression.h"

_Static_assert(sizeof(struct place) == 16, "places have no padding");
_Static_assert(sizeof(struct quick_rule) == 8, "a quick rule is one word");

enum { MAX_QUICK_CFA_OFFSET = (1 << 29) - 1 };

void rule_init(struct rule *rule, enum rule_kind kind, struct place cfa, struct place return_addr)
{
	memset(rule, 0, offsetof(struct rule, restored));
	rule->kind = kind;
	rule->cfa = cfa;
	rule->return_addr = return_addr;
}

void rule_init_inferred(struct rule *rule, const struct abi *abi, int32_t frame_size,
			bool return_addr_is_on_stack)
{
	rule_init(rule, RULE_CALL, place_in_register(abi->sp, frame_size),
		  return_addr_is_on_stack ? place_in_slot(-abi->word_size) :
					    place_in_register(abi->lr, 0));
	rule->is_inferred = true;
}

const struct place *rule_place_of(const struct rule *rule, unsigned number)
{
	for (size_t i = 0; i < rule->restored_count; i++)
		if (rule->restored[i].target == number)
			return &rule->restored[i];
	return NULL;
}

void rule_restore(struct rule *rule, unsigned number, struct place place)
{
	const struct place *old = rule_place_of(rule, number);

	place.target = (uint8_t)number;
	rule->restored[old ? old - rule->restored : rule->restored_count++] = place;
}

static bool fetch_expression(const struct place *place, const struct registers *registers,
			     struct stack_copy *stack, const uint64_t *cfa, uint64_t *value)
{
	if (!expression_evaluate(place->ops, place->op_count, registers, stack, cfa, value))
		return false;
	bool is_value = !cfa || place->ops[place->op_count - 1].atom == DW_OP_stack_value;
	return is_value || stack_copy_read(stack, *value, value);
}

/* `cfa` is NULL when the place is the CFA's own. */
static bool fetch(const struct place *place, const struct registers *registers,
		  struct stack_copy *stack, const uint64_t *cfa, uint64_t *value)
{
	uint64_t base;

	if (place->kind == PLACE_EXPRESSION)
		return fetch_expression(place, registers, stack, cfa, value);
	if (cfa && (place->kind == PLACE_CFA || place->kind == PLACE_SLOT))
		base = *cfa;
	else if (place->kind != PLACE_REGISTER || !registers_get(registers, place->base, &base))
		return false;
	*value = (base + (uint64_t)place->offset) & stack->abi->word_mask;
	return place->kind != PLACE_SLOT || stack_copy_read(stack, *value, value);
}

/* GCC's CFI goes on naming a register's slot after an epilogue has popped it. */
static bool is_popped(const struct place *place, uint64_t cfa, uint64_t sp)
{
	return place->kind == PLACE_SLOT && cfa + (uint64_t)place->offset < sp;
}

bool rule_apply(const struct rule *rule, struct stack_copy *stack, struct registers *registers)
{
	const struct abi *abi = stack->abi;
	uint64_t cfa, return_addr, values[MAX_REGISTERS];
	uint64_t sp = registers->values[abi->sp];
	uint64_t changed = 0, found = 0;

	stack->missed = 0;
	if (!fetch(&rule->cfa, registers, stack, NULL, &cfa) ||
	    !fetch(&rule->return_addr, registers, stack, &cfa, &return_addr))
		return false;
	for (size_t i = 0; i < rule->restored_count; i++) {
		const struct place *place = &rule->restored[i];
		if (is_popped(place, cfa, sp))
			continue;
		changed |= UINT64_C(1) << place->target;
		if (fetch(place, registers, stack, &cfa, &values[place->target]))
			found |= UINT64_C(1) << place->target;
		else if (place->target == abi->sp)
			return false;
	}

	registers->known &= ~changed;
	registers_set(registers, abi->sp, cfa);
	for (; found; found &= found - 1) {
		unsigned number = (unsigned)__builtin_ctzll(found);
		registers_set(registers, number, values[number]);
	}
	/* The call overwrote the register that carries return addresses. */
	if (rule->kind == RULE_CALL) {
		registers_forget(registers, abi->lr);
		if (rule->return_addr.kind == PLACE_REGISTER && rule->return_addr.base != abi->sp)
			registers_forget(registers, rule->return_addr.base);
	}
	registers_set(registers, abi->pc, return_addr);
	return true;
}

static bool is_near_slot(const struct place *place)
{
	return place->kind == PLACE_SLOT && place->offset < 0 && place->offset >= INT16_MIN;
}

struct quick_rule rule_reduce(const struct rule *rule, const struct abi *abi)
{
	const struct place *cfa = &rule->cfa;
	const struct place *fp = rule_place_of(rule, abi->fp);

	if (rule->kind != RULE_CALL || rule->is_inferred || rule_place_of(rule, abi->sp) ||
	    !is_near_slot(&rule->return_addr) || (fp && !is_near_slot(fp)))
		return (struct quick_rule){ .cfa_base = QUICK_NONE };
	if (cfa->kind != PLACE_REGISTER || (cfa->base != abi->sp && cfa->base != abi->fp) ||
	    cfa->offset < 0 || cfa->offset > MAX_QUICK_CFA_OFFSET)
		return (struct quick_rule){ .cfa_base = QUICK_NONE };
	return (struct quick_rule){
		.cfa_base = cfa->base == abi->sp ? QUICK_FROM_SP : QUICK_FROM_FP,
		.cfa_offset = cfa->offset,
		.return_addr_slot = (int16_t)rule->return_addr.offset,
		.fp_slot = (int16_t)(fp ? fp->offset : 0),
	};
}
