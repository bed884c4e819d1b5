#include "symbolize/unwind/walk.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "symbolize/unwind/landmarks.h"
#include "symbolize/unwind/table.h"

enum {
	SMALLEST_PAGE = 4096,
	/* How far up the stack a rule, or a register taken for a frame pointer, may point. */
	MAX_FRAME_SIZE = 256 << 20,
	MAX_GUESSED_FRAME_SIZE = 1 << 20,
};

const struct code_range *walk_range_at(struct walk *walk, uint64_t runtime_addr)
{
	struct code_range *range;

	for (size_t i = MIN(walk->ranges_seen, (size_t)RECENT_RANGES); i > 0; i--) {
		range = &walk->recent[i - 1];
		if (runtime_addr >= range->start && runtime_addr < range->end)
			return range;
	}
	range = &walk->recent[walk->ranges_seen++ % RECENT_RANGES];
	*range = *walk->locate(walk->context, runtime_addr);
	if (range->kind == CODE_IN_TABLE &&
	    (!range->table || unwind_table_abi(range->table) != walk->abi))
		range->kind = CODE_MISSING_BINARY;
	return range;
}

static bool is_mapped(struct walk *walk, uint64_t runtime_addr)
{
	return walk_range_at(walk, runtime_addr)->kind != CODE_UNMAPPED;
}

/*
 * A signature fills the bits above the kernel's address size, which a recording seldom gives. It is
 * the largest of the possible sizes that holds the stack and makes the address one of code.
 */
uint64_t walk_strip(struct walk *walk, uint64_t stored)
{
	static const uint8_t smaller_sizes[] = { 47, 42, 39, 36 };
	uint64_t address = stored & walk->code_mask;

	if (walk->abi->arch != ARCH_ARM64 || walk->state->pac_mask || is_mapped(walk, address - 1))
		return address;
	for (size_t i = 0; i < COUNT_OF(smaller_sizes); i++) {
		uint64_t mask = (UINT64_C(1) << smaller_sizes[i]) - 1;
		if (walk->stack.start <= mask && is_mapped(walk, (address & mask) - 1)) {
			walk->code_mask &= mask;
			break;
		}
	}
	return stored & walk->code_mask;
}

/* The kernel ends a copy early at a page that is not there. Recorders also trim them, anywhere. */
static bool copy_met_absent_page(const struct walk *walk)
{
	const struct stack_copy *stack = &walk->stack;

	return stack->size && stack->size < walk->state->stack_capacity &&
	       (stack->start + stack->size) % SMALLEST_PAGE == 0;
}

static uint64_t last_sp(const struct walk *walk)
{
	return walk->frames[walk->depth - 1].stack_pointer;
}

enum truncation walk_cause_of_miss(const struct walk *walk)
{
	const struct stack_copy *stack = &walk->stack;

	if (stack->missed - last_sp(walk) >= MAX_FRAME_SIZE)
		return TRUNCATION_NO_CFI;
	/*
	 * Nothing was ever saved in the absent page, so a rule that points there has run off the
	 * top of the stack. One that points past it spans a large frame whose middle is untouched.
	 */
	if (copy_met_absent_page(walk) &&
	    stack->missed - (stack->start + stack->size) < SMALLEST_PAGE)
		return TRUNCATION_NO_CFI;
	return TRUNCATION_COPY_TOO_SMALL;
}

static bool stop(struct walk *walk, enum truncation truncation)
{
	walk->truncation = truncation;
	return false;
}

static void catch_up_registers(struct walk *walk)
{
	if (!walk->registers_depth) {
		sampled_registers(walk->state, walk->abi, &walk->registers);
		walk->registers_depth = 1;
	}
	/* The quick loop has followed these rules, so none fails. */
	for (; walk->registers_depth < walk->depth; walk->registers_depth++)
		rule_apply(walk->rules[walk->registers_depth - 1], &walk->stack, &walk->registers);
}

static bool is_return_addr(struct walk *walk, uint64_t address)
{
	const struct code_range *range = walk_range_at(walk, address - 1);

	if (range->kind == CODE_IN_TABLE)
		return unwind_table_is_return_addr(range->table, address - range->bias);
	return range->kind != CODE_UNMAPPED;
}

/* Makes a frame of walk->registers, which are now the caller's. */
static bool add_frame(struct walk *walk, uint64_t pc, bool was_interrupted)
{
	uint64_t runtime_addr = was_interrupted ? pc : pc - 1;
	const struct code_range *range = walk_range_at(walk, runtime_addr);

	if (range->kind == CODE_UNMAPPED)
		return stop(walk, TRUNCATION_NO_CFI);
	if (walk->depth == MAX_UNWIND_DEPTH)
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
static bool makes_progress(const struct walk *walk, const struct rule *rule)
{
	uint64_t sp = walk->registers.values[walk->abi->sp];

	if (rule->kind == RULE_SIGNAL && sp < walk->stack.start)
		return true;
	return sp > last_sp(walk) ||
	       (sp == last_sp(walk) && rule->return_addr.kind == PLACE_REGISTER);
}

static bool step_by_rule(struct walk *walk, const struct rule *rule)
{
	bool is_signal = rule->kind == RULE_SIGNAL;

	/* Nothing called from a trampoline, so its frame is at the return address itself. */
	if (is_signal && !walk->was_interrupted)
		walk->frames[walk->depth - 1].runtime_addr++;
	if (!rule_apply(rule, &walk->stack, &walk->registers))
		return stop(walk, walk_cause_of_miss(walk));

	uint64_t pc = walk_strip(walk, walk->registers.values[walk->abi->pc]);
	if (!pc && !is_signal && !rule->is_inferred)
		return stop(walk, TRUNCATION_NONE);
	if (!makes_progress(walk, rule) || (rule->is_inferred && !is_return_addr(walk, pc)))
		return stop(walk, TRUNCATION_NO_CFI);
	walk->came_by_frame_pointer = false;
	return add_frame(walk, pc, is_signal);
}

/*
 * On arm64 a frame record may lie anywhere in its frame, so it does not give the caller's stack
 * pointer. The caller's own record does, since its rule says where in its frame that is.
 */
static bool recover_stack_pointer(struct walk *walk, const struct rule *rule)
{
	const struct abi *abi = walk->abi;
	const struct place *fp = rule_place_of(rule, abi->fp);

	if (rule->cfa.kind != PLACE_REGISTER || rule->cfa.base != abi->sp)
		return true;
	if (!fp || fp->kind != PLACE_SLOT)
		return false;

	uint64_t sp = walk->fp - (uint64_t)fp->offset - (uint64_t)rule->cfa.offset;
	if (sp - last_sp(walk) >= MAX_GUESSED_FRAME_SIZE)
		return false;
	walk->registers.values[abi->sp] = walk->frames[walk->depth - 1].stack_pointer = sp;
	return true;
}

/* Where a saved frame pointer, and the return address in the next word, may be. */
struct record_layout {
	uint8_t fp;
	int8_t offset; /* from that register */
};

struct frame_record {
	uint64_t runtime_addr;
	uint64_t saved_fp;
	uint64_t return_addr;
};

static bool is_near_above(uint64_t address, uint64_t base, const struct abi *abi)
{
	return address - base < MAX_GUESSED_FRAME_SIZE && address % abi->word_size == 0;
}

/*
 * Code without frame pointers leaves anything in the register, and old return addresses litter a
 * stack. So outside generated code, a chain is only taken up at a record that leads to another.
 */
static enum truncation read_record(struct walk *walk, struct record_layout layout,
				   struct frame_record *record)
{
	const struct abi *abi = walk->abi;
	bool is_expected = walk->came_by_frame_pointer || walk->range.kind == CODE_GENERATED;
	uint64_t at;

	if (!registers_get(&walk->registers, layout.fp, &at))
		return TRUNCATION_NO_CFI;
	at += (uint64_t)layout.offset;
	if (!is_near_above(at, last_sp(walk), abi))
		return TRUNCATION_NO_CFI;
	if (!stack_copy_read(&walk->stack, at, &record->saved_fp) ||
	    !stack_copy_read(&walk->stack, at + abi->word_size, &record->return_addr))
		return is_expected && !copy_met_absent_page(walk) ? TRUNCATION_COPY_TOO_SMALL :
								    TRUNCATION_NO_CFI;
	record->runtime_addr = at;
	record->return_addr = walk_strip(walk, record->return_addr);
	if (!is_expected && !is_near_above(record->saved_fp, at + abi->word_size, abi))
		return TRUNCATION_NO_CFI;
	return is_return_addr(walk, record->return_addr) ? TRUNCATION_NONE : TRUNCATION_NO_CFI;
}

static bool step_by_frame_pointer(struct walk *walk)
{
	/* Thumb code, then GCC's ARM code, then that of clang and V8. */
	static const struct record_layout arm_layouts[] = { { ARM_R7, 0 },
							    { ARM_R11, -4 },
							    { ARM_R11, 0 } };
	const struct abi *abi = walk->abi;
	const struct record_layout usual = { abi->fp, 0 };
	const struct record_layout *layouts = abi->arch == ARCH_ARM ? arm_layouts : &usual;
	size_t count = abi->arch == ARCH_ARM ? COUNT_OF(arm_layouts) : 1;
	struct frame_record nearest = { .runtime_addr = UINT64_MAX }, record;
	enum truncation cause = TRUNCATION_NO_CFI;
	unsigned fp = NO_REGISTER;

	for (size_t i = 0; i < count; i++) {
		enum truncation outcome = read_record(walk, layouts[i], &record);
		if (outcome == TRUNCATION_COPY_TOO_SMALL)
			cause = outcome;
		if (outcome == TRUNCATION_NONE && record.runtime_addr < nearest.runtime_addr) {
			nearest = record;
			fp = layouts[i].fp;
		}
	}
	if (fp == NO_REGISTER)
		return stop(walk, cause);

	walk->registers.known = 0;
	registers_set(&walk->registers, fp, nearest.saved_fp);
	registers_set(&walk->registers, abi->sp, nearest.runtime_addr + 2 * abi->word_size);
	walk->came_by_frame_pointer = true;
	return add_frame(walk, nearest.return_addr, false);
}

static bool step_without_rule(struct walk *walk)
{
	const struct code_range *range = &walk->range;
	struct rule rule;

	if (landmark_find_signal_frame(&walk->stack, last_sp(walk), &rule))
		return step_by_rule(walk, &rule);
	if (range->kind == CODE_UNMAPPED)
		return stop(walk, TRUNCATION_NO_CFI);
	if (range->kind == CODE_MISSING_BINARY ||
	    (range->kind == CODE_IN_TABLE && !unwind_table_has_code(range->table)))
		return stop(walk, TRUNCATION_MISSING_BINARY);
	return step_by_frame_pointer(walk);
}

bool walk_step(struct walk *walk, const struct rule *rule)
{
	if (rule && rule->kind == RULE_OUTERMOST)
		return stop(walk, TRUNCATION_NONE);
	catch_up_registers(walk);
	if (!rule || rule->kind == RULE_UNKNOWN)
		return step_without_rule(walk);
	if (walk->came_by_frame_pointer && walk->abi->arch == ARCH_ARM64 &&
	    !recover_stack_pointer(walk, rule))
		return stop(walk, TRUNCATION_NO_CFI);
	return step_by_rule(walk, rule);
}
