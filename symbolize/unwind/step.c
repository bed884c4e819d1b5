#include "symbolize/unwind/step.h"

#include "symbolize/unwind/frame_record.h"
#include "symbolize/unwind/known_code.h"
#include "symbolize/unwind/red_zone.h"
#include "symbolize/unwind/table.h"

static bool stop(struct stack_walk *walk, enum truncation truncation)
{
	walk->truncation = truncation;
	return false;
}

static void catch_up_registers(struct stack_walk *walk)
{
	if (!walk->registers_depth) {
		sampled_registers(walk->state, walk->abi, &walk->registers);
		walk->registers_depth = 1;
	}
	/* The fast loop has followed these rules, so none fails. */
	for (; walk->registers_depth < walk->depth; walk->registers_depth++)
		rule_apply(walk->rules[walk->registers_depth - 1], &walk->stack, &walk->registers);
}

/* Adds the frame that walk->registers describe, after a step has made them the caller's. */
static bool add_frame(struct stack_walk *walk, uint64_t pc, bool was_interrupted)
{
	uint64_t runtime_addr = was_interrupted ? pc : pc - 1;
	const struct code_range *range = walk_range_at(walk, runtime_addr);

	if (range->kind == CODE_UNMAPPED || walk->depth == MAX_UNWIND_DEPTH)
		return stop(walk, TRUNCATION_NO_CFI);
	walk->range = *range;
	walk->frames[walk->depth++] = (struct unwound_frame){
		.runtime_addr = runtime_addr,
		.stack_pointer = walk->registers.values[walk->abi->sp],
	};
	walk->registers_depth = walk->depth;
	walk->was_interrupted = was_interrupted;
	if (!registers_get(&walk->registers, walk->abi->fp, &walk->fp))
		walk->fp = 0;
	return true;
}

/* Callers lie up the stack, but a signal handler may run on a stack of its own. */
static bool makes_progress(const struct stack_walk *walk, const struct unwind_rule *rule)
{
	uint64_t sp = walk->registers.values[walk->abi->sp];

	if (rule->kind == RULE_SIGNAL && sp < walk->stack.start)
		return true;
	return sp > walk_sp(walk) ||
	       (sp == walk_sp(walk) && rule->return_addr.kind == LOCATION_REGISTER);
}

/* A frame that made no call is named by its return address, not by the byte before it. */
static void undo_step_into_call(struct stack_walk *walk)
{
	if (!walk->was_interrupted)
		walk->frames[walk->depth - 1].runtime_addr++;
}

static bool step_by_rule(struct stack_walk *walk, const struct unwind_rule *rule)
{
	bool is_signal = rule->kind == RULE_SIGNAL;

	if (is_signal)
		undo_step_into_call(walk);
	if (!rule_apply(rule, &walk->stack, &walk->registers))
		return stop(walk, walk_cause_of_miss(walk));

	uint64_t pc = walk_strip(walk, walk->registers.values[walk->abi->pc]);
	if (!pc && !is_signal && !rule->is_inferred)
		return stop(walk, TRUNCATION_NONE);
	if (!makes_progress(walk, rule) || (rule->is_inferred && !walk_is_return_addr(walk, pc)))
		return stop(walk, TRUNCATION_NO_CFI);
	walk->came_by_frame_pointer = false;
	return add_frame(walk, pc, is_signal);
}

static bool move_up_to(struct stack_walk *walk, uint64_t sp)
{
	if (sp - walk_sp(walk) >= MAX_GUESSED_FRAME_SIZE)
		return false;
	walk->registers.values[walk->abi->sp] = walk->frames[walk->depth - 1].stack_pointer = sp;
	return true;
}

/*
 * On arm64 a frame record may lie anywhere in its frame, so it does not give the caller's stack
 * pointer. The caller's own record does, since its rule says where in its frame that is.
 */
static bool recover_stack_pointer(struct stack_walk *walk, const struct unwind_rule *rule)
{
	const struct abi *abi = walk->abi;
	const struct value_location *fp = rule_location_of(rule, abi->fp);

	if (rule->cfa.kind != LOCATION_REGISTER || rule->cfa.base != abi->sp)
		return true;
	if (rule->kind == RULE_SIGNAL || !fp || fp->kind != LOCATION_SLOT)
		return false;
	return move_up_to(walk, walk->fp - (uint64_t)fp->offset - (uint64_t)rule->cfa.offset);
}

static bool step_by_frame_pointer(struct stack_walk *walk)
{
	struct frame_record record;
	enum truncation cause = frame_record_find(walk, &record);

	if (cause != TRUNCATION_NONE)
		return stop(walk, cause);
	walk->registers.known = 0;
	registers_set(&walk->registers, record.fp, record.saved_fp);
	registers_set(&walk->registers, walk->abi->sp,
		      record.runtime_addr + 2 * walk->abi->word_size);
	walk->came_by_frame_pointer = true;
	return add_frame(walk, record.return_addr, false);
}

static bool step_without_rule(struct stack_walk *walk)
{
	const struct code_range *range = &walk->range;

	if (range->kind == CODE_UNMAPPED)
		return stop(walk, TRUNCATION_NO_CFI);
	if (range->kind == CODE_MISSING_BINARY ||
	    (range->kind == CODE_IN_TABLE && !unwind_table_has_code(range->table)))
		return stop(walk, TRUNCATION_MISSING_BINARY);
	return step_by_frame_pointer(walk);
}

static bool step_by_followed_rule(struct stack_walk *walk, const struct unwind_rule *rule)
{
	struct registers registers = walk->registers;

	/* A frame record on arm64 has not told where the stack pointer was. */
	if (walk->came_by_frame_pointer && walk->abi->arch == ARCH_ARM64)
		return step_by_frame_pointer(walk);
	if (step_by_rule(walk, rule))
		return true;
	if (walk->truncation != TRUNCATION_NO_CFI)
		return false;
	walk->registers = registers;
	return step_by_frame_pointer(walk);
}

static bool find_arm64_signal_frame(struct stack_walk *walk, struct unwind_rule *rule)
{
	uint64_t sp =
		walk->came_by_frame_pointer ? walk->fp - ARM64_SIGNAL_RECORD_AT : walk_sp(walk);

	return walk->range.kind != CODE_GENERATED &&
	       known_code_find_signal_frame(&walk->stack, sp, rule) && move_up_to(walk, sp);
}

bool walk_step(struct stack_walk *walk, const struct unwind_rule *rule)
{
	enum rule_kind kind = rule ? rule->kind : RULE_UNKNOWN;
	struct unwind_rule own_rule;

	if (kind == RULE_FIBER_ROOT)
		undo_step_into_call(walk);
	if (kind == RULE_OUTERMOST || kind == RULE_FIBER_ROOT)
		return stop(walk, TRUNCATION_NONE);
	catch_up_registers(walk);
	if ((kind != RULE_CALL || rule->is_followed) && find_arm64_signal_frame(walk, &own_rule))
		return step_by_rule(walk, &own_rule);
	if (kind == RULE_UNKNOWN)
		return step_without_rule(walk);
	if (rule->is_followed)
		return step_by_followed_rule(walk, rule);
	if (walk->came_by_frame_pointer && walk->abi->arch == ARCH_ARM64 &&
	    !recover_stack_pointer(walk, rule))
		return stop(walk, TRUNCATION_NO_CFI);
	if (red_zone_mend_rule(walk, rule, &own_rule))
		rule = &own_rule;
	return step_by_rule(walk, rule);
}
