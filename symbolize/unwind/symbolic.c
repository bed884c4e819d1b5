#include "symbolize/unwind/symbolic.h"

enum { WORD = 8, MAX_OFFSET = 1 << 28 };

static const struct symbolic_value unknown = { .base = NO_REGISTER };

/* rbx, rbp and r12 to r15; or x19 to x29. */
static uint32_t callee_saved(const struct abi *abi)
{
	return abi->arch == ARCH_ARM64 ? 0x3ff80000 : 0xf048;
}

void symbolic_init(struct symbolic_state *state, const struct abi *abi)
{
	state->abi = abi;
	state->has_restored = false;
	state->store_count = 0;
	for (unsigned number = 0; number <= ZERO_REGISTER; number++)
		state->registers[number] = (struct symbolic_value){ .base = (uint16_t)number };
}

static bool is_same(struct symbolic_value a, struct symbolic_value b)
{
	return memcmp(&a, &b, sizeof(a)) == 0;
}

static struct symbolic_value plus(struct symbolic_value value, int64_t amount)
{
	int64_t sum = value.offsets[value.loads] + amount;

	if (value.base == NO_REGISTER || sum > MAX_OFFSET || sum < -MAX_OFFSET)
		return unknown;
	value.offsets[value.loads] = (int32_t)sum;
	return value;
}

bool symbolic_distance(struct symbolic_value a, struct symbolic_value b, int64_t *distance)
{
	*distance = a.offsets[a.loads] - b.offsets[b.loads];
	return a.base != NO_REGISTER && is_same(a, plus(b, *distance));
}

static struct symbolic_value load(const struct symbolic_state *state, struct symbolic_value address)
{
	for (size_t i = 0; i < state->store_count; i++)
		if (is_same(state->stores[i].address, address))
			return state->stores[i].value;
	if (address.base >= ZERO_REGISTER || address.loads == MAX_LOADS)
		return unknown;
	address.loads++;
	return address;
}

/* Half of the room is kept for what a prologue saves: a register as it was, or a stack pointer. */
static void store(struct symbolic_state *state, struct symbolic_value address,
		  struct symbolic_value value)
{
	bool is_saved = value.base < ZERO_REGISTER && !value.loads &&
			(!value.offsets[0] || value.base == state->abi->sp);
	size_t i = 0;

	while (i < state->store_count && !is_same(state->stores[i].address, address))
		i++;
	if (address.base == NO_REGISTER ||
	    (i == state->store_count && i >= (is_saved ? MAX_STORES : MAX_STORES / 2)))
		return;
	state->stores[i].address = address;
	state->stores[i].value = value;
	state->store_count += i == state->store_count;
}

static void apply_move(struct symbolic_state *state, const struct move *move)
{
	const struct abi *abi = state->abi;
	struct symbolic_value *registers = state->registers;
	struct symbolic_value base = registers[move->base];

	switch (move->kind) {
	case MOVE_COPY:
		registers[move->value] = plus(base, move->offset);
		break;
	case MOVE_LOAD:
		registers[move->value] = load(state, plus(base, move->offset));
		break;
	case MOVE_STORE:
		store(state, plus(base, move->offset),
		      move->value == NO_REGISTER ? unknown : registers[move->value]);
		break;
	default: {
		struct symbolic_value other = registers[move->offset];
		int32_t amount = move->kind == MOVE_ADD ? other.offsets[0] : -other.offsets[0];

		registers[move->value] = other.base == ZERO_REGISTER ? plus(base, amount) : unknown;
	}
	}
	/* A pop on x86-64 loads from just below the stack pointer, which it has moved first. */
	if (move->kind == MOVE_LOAD && move->base == abi->sp)
		state->has_restored |=
			abi->lr == NO_REGISTER ?
				move->offset == -WORD && callee_saved(abi) >> move->value & 1 :
				move->value == abi->lr;
}

static void forget(struct symbolic_state *state, uint32_t registers)
{
	for (; registers; registers &= registers - 1)
		state->registers[__builtin_ctz(registers)] = unknown;
}

void symbolic_apply(struct symbolic_state *state, const struct effect *effect)
{
	for (size_t i = 0; i < MAX_MOVES && effect->moves[i].kind != MOVE_NONE; i++)
		apply_move(state, &effect->moves[i]);
	forget(state, effect->overwritten);
}

void symbolic_cross_call(struct symbolic_state *state)
{
	forget(state, ~(callee_saved(state->abi) | 1U << state->abi->sp));
	state->has_restored = false;
}

static struct value_location location_of(struct symbolic_value value, struct symbolic_value cfa)
{
	int64_t distance;

	if (value.base >= ZERO_REGISTER || (value.loads && value.offsets[value.loads]))
		return (struct value_location){ .kind = LOCATION_NOWHERE };
	if (!value.loads)
		return location_in_register(value.base, value.offsets[0]);
	value.loads--;
	if (symbolic_distance(value, cfa, &distance) && distance < 0)
		return location_in_slot((int32_t)distance);
	return (struct value_location){ .kind = LOCATION_NOWHERE };
}

/* A stack pointer that is loaded from elsewhere than this frame is that of another fiber. */
static struct value_location location_of_cfa(struct symbolic_value cfa, const struct abi *abi)
{
	bool is_in_frame = cfa.base == abi->fp || (cfa.base == abi->sp && cfa.offsets[0] >= 0);

	if (cfa.base < ZERO_REGISTER && !cfa.loads && (cfa.base != abi->sp || is_in_frame))
		return location_in_register(cfa.base, cfa.offsets[0]);
	if (cfa.loads == 1 && is_in_frame)
		return location_behind_pointer(cfa.base, cfa.offsets[0], cfa.offsets[1]);
	return (struct value_location){ .kind = LOCATION_NOWHERE };
}

bool symbolic_make_rule(const struct symbolic_state *state, unsigned link, struct unwind_rule *rule)
{
	const struct abi *abi = state->abi;
	struct symbolic_value sp = state->registers[abi->sp];
	struct symbolic_value cfa = abi->lr == NO_REGISTER ? plus(sp, WORD) : sp;
	struct symbolic_value return_addr =
		abi->lr == NO_REGISTER ? load(state, sp) : state->registers[link];

	rule_init(rule, RULE_CALL, location_of_cfa(cfa, abi), location_of(return_addr, cfa));
	rule->is_inferred = rule->is_followed = true;
	for (uint32_t saved = callee_saved(abi); saved; saved &= saved - 1) {
		unsigned number = (unsigned)__builtin_ctz(saved);

		if (!is_same(state->registers[number],
			     (struct symbolic_value){ .base = (uint16_t)number }))
			rule_restore(rule, number, location_of(state->registers[number], cfa));
	}
	return rule->cfa.kind != LOCATION_NOWHERE &&
	       (rule->return_addr.kind == LOCATION_SLOT ||
		(rule->return_addr.kind == LOCATION_REGISTER && !rule->return_addr.offset));
}
