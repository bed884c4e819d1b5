#include "symbolize/unwind/rule.h"

#include <dwarf.h>

#include "symbolize/unwind/expression.h"

_Static_assert(sizeof(struct value_location) == 16, "places have no padding");
_Static_assert(sizeof(struct fast_rule) == 8, "a quick rule is one word");

enum { MAX_FAST_CFA_OFFSET = (1 << 29) - 1 };

void rule_init(struct unwind_rule *rule, enum rule_kind kind, struct value_location cfa,
	       struct value_location return_addr)
{
	memset(rule, 0, offsetof(struct unwind_rule, restored));
	rule->kind = kind;
	rule->cfa = cfa;
	rule->return_addr = return_addr;
}

void rule_init_inferred(struct unwind_rule *rule, const struct abi *abi, int32_t frame_size,
			bool return_addr_is_on_stack)
{
	rule_init(rule, RULE_CALL, location_in_register(abi->sp, frame_size),
		  return_addr_is_on_stack ? location_in_slot(-abi->word_size) :
					    location_in_register(abi->lr, 0));
	rule->is_inferred = true;
}

const struct value_location *rule_location_of(const struct unwind_rule *rule, unsigned number)
{
	for (size_t i = 0; i < rule->restored_count; i++)
		if (rule->restored[i].target == number)
			return &rule->restored[i];
	return NULL;
}

void rule_restore(struct unwind_rule *rule, unsigned number, struct value_location location)
{
	const struct value_location *old = rule_location_of(rule, number);

	location.target = (uint8_t)number;
	rule->restored[old ? old - rule->restored : rule->restored_count++] = location;
}

static bool fetch_expression(const struct value_location *location,
			     const struct registers *registers, struct stack_copy *stack,
			     const uint64_t *cfa, uint64_t *value)
{
	if (!expression_evaluate(location->ops, location->op_count, registers, stack, cfa, value))
		return false;
	bool is_value = !cfa || location->ops[location->op_count - 1].atom == DW_OP_stack_value;
	return is_value || stack_copy_read(stack, *value, value);
}

/* `cfa` is NULL while the CFA itself is being computed. */
static bool fetch(const struct value_location *location, const struct registers *registers,
		  struct stack_copy *stack, const uint64_t *cfa, uint64_t *value)
{
	uint64_t base;

	if (location->kind == LOCATION_EXPRESSION)
		return fetch_expression(location, registers, stack, cfa, value);
	if (cfa && (location->kind == LOCATION_CFA || location->kind == LOCATION_SLOT))
		base = *cfa;
	else if ((location->kind != LOCATION_REGISTER && location->kind != LOCATION_POINTER) ||
		 !registers_get(registers, location->base, &base))
		return false;
	*value = (base + (uint64_t)location->offset) & stack->abi->word_mask;
	if (location->kind != LOCATION_SLOT && location->kind != LOCATION_POINTER)
		return true;
	if (!stack_copy_read(stack, *value, value))
		return false;
	*value += (uint64_t)location->addend;
	return true;
}

/* GCC's CFI goes on naming a register's slot after an epilogue has popped it. */
static bool is_popped(const struct value_location *location, uint64_t cfa, uint64_t sp)
{
	return location->kind == LOCATION_SLOT && cfa + (uint64_t)location->offset < sp;
}

bool rule_apply(const struct unwind_rule *rule, struct stack_copy *stack,
		struct registers *registers)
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
		const struct value_location *location = &rule->restored[i];
		if (is_popped(location, cfa, sp))
			continue;
		changed |= UINT64_C(1) << location->target;
		if (fetch(location, registers, stack, &cfa, &values[location->target]))
			found |= UINT64_C(1) << location->target;
		else if (location->target == abi->sp)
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
		if (rule->return_addr.kind == LOCATION_REGISTER &&
		    rule->return_addr.base != abi->sp)
			registers_forget(registers, rule->return_addr.base);
	}
	registers_set(registers, abi->pc, return_addr);
	return true;
}

static bool is_near_slot(const struct value_location *location)
{
	return location->kind == LOCATION_SLOT && location->offset < 0 &&
	       location->offset >= INT16_MIN;
}

struct fast_rule rule_reduce(const struct unwind_rule *rule, const struct abi *abi)
{
	const struct value_location *cfa = &rule->cfa;
	const struct value_location *fp = rule_location_of(rule, abi->fp);

	if (rule->kind != RULE_CALL || rule->is_inferred || rule_location_of(rule, abi->sp) ||
	    !is_near_slot(&rule->return_addr) || (fp && !is_near_slot(fp)))
		return (struct fast_rule){ .cfa_base = FAST_NONE };
	if (cfa->kind != LOCATION_REGISTER || (cfa->base != abi->sp && cfa->base != abi->fp) ||
	    cfa->offset < 0 || cfa->offset > MAX_FAST_CFA_OFFSET)
		return (struct fast_rule){ .cfa_base = FAST_NONE };
	return (struct fast_rule){
		.cfa_base = cfa->base == abi->sp ? FAST_FROM_SP : FAST_FROM_FP,
		.cfa_offset = cfa->offset,
		.return_addr_slot = (int16_t)rule->return_addr.offset,
		.fp_slot = (int16_t)(fp ? fp->offset : 0),
	};
}
