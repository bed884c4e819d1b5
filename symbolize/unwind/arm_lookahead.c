#include "symbolize/unwind/arm_lookahead.h"

#include "base/numbers.h"
#include "symbolize/unwind/arm_decode.h"

enum { MAX_INSTRUCTIONS = 128, MAX_DISTANCE = 1 << 22, MODE_WINDOW = 96 };

/* A register's value at the interrupted instruction, plus an offset. */
struct register_offset {
	unsigned base;
	int32_t offset;
};

struct arm_lookahead {
	const struct exidx_entry *entry;
	struct register_offset registers[ARM_PC]; /* followed for sp, and for copies of it */
	uint32_t pushed; /* since the interruption, so at it they were in registers */
	uint32_t popped; /* without having been pushed since */
	struct register_offset popped_at[ARM_PC + 1];
};

enum lookahead_status { CONTINUES, RETURNED, TABLE_APPLIES };

/*
 * Samples do not record the instruction set, so it is guessed from the nearby code. Most ARM words
 * are unconditional arithmetic, loads, stores and near branches, whose top bits are rare in Thumb
 * code.
 */
static bool is_thumb(const struct code *code, const struct exidx_entry *entry, uint64_t elf_vaddr)
{
	uint64_t first = MAX(saturating_sub(elf_vaddr, MODE_WINDOW), entry->start) & ~UINT64_C(3);
	uint64_t end = MIN(elf_vaddr + MODE_WINDOW, entry->end);
	struct cursor c = code_instructions_at(code, first);
	unsigned words = 0, like_arm = 0;

	for (; first + c.pos < end && cursor_left(&c) >= 4; words++) {
		uint32_t top = cursor_u32(&c) >> 16;
		like_arm += (top >= 0xe000 && top < 0xe600) || top == 0xea00 || top == 0xeaff;
	}
	return elf_vaddr % 4 || 4 * like_arm <= words;
}

static bool has(uint32_t registers, unsigned number)
{
	return registers >> number & 1;
}

static struct register_offset moved(struct register_offset position, int32_t amount)
{
	return (struct register_offset){ position.base, position.offset + amount };
}

static enum lookahead_status pop(struct arm_lookahead *l, uint32_t registers)
{
	for (unsigned number = 0; number <= ARM_PC; number++) {
		if (!has(registers, number))
			continue;
		unsigned saved = number == ARM_PC ? ARM_LR : number;
		if (!has(l->pushed, saved)) {
			l->popped |= 1U << saved;
			l->popped_at[saved] = l->registers[ARM_SP];
		}
		l->registers[ARM_SP].offset += 4;
	}
	return has(registers, ARM_PC) ? RETURNED : CONTINUES;
}

static enum lookahead_status follow(struct arm_lookahead *l, struct arm_instruction instruction)
{
	struct register_offset *sp = &l->registers[ARM_SP],
			       *target = &l->registers[instruction.target];

	if (instruction.amount > MAX_DISTANCE || instruction.amount < -MAX_DISTANCE)
		return TABLE_APPLIES;
	switch (instruction.effect) {
	case ARM_PUSH:
		l->pushed |= instruction.registers;
		sp->offset -= 4 * __builtin_popcount(instruction.registers);
		return CONTINUES;
	case ARM_POP:
		return pop(l, instruction.registers);
	case ARM_ADD_TO_SP:
		sp->offset += instruction.amount;
		return CONTINUES;
	case ARM_COPY_SP:
		*target = moved(*sp, instruction.amount);
		return CONTINUES;
	case ARM_RESTORE_SP:
		/* From any other register it is alloca or realignment, under a frame pointer. */
		if (instruction.target != ARM_R7 && instruction.target != ARM_R11)
			return TABLE_APPLIES;
		*sp = moved(*target, instruction.amount);
		return CONTINUES;
	case ARM_ADD_TO_FP:
		target->offset += instruction.amount;
		return CONTINUES;
	case ARM_RETURN:
		return RETURNED;
	case ARM_JUMP: /* a tail call, or a computed goto */
		return has(l->popped, ARM_LR) ? RETURNED : TABLE_APPLIES;
	case ARM_OTHER_TRANSFER:
		return TABLE_APPLIES;
	default:
		return CONTINUES;
	}
}

static enum lookahead_status run(struct arm_lookahead *l, const struct code *code,
				 uint64_t elf_vaddr)
{
	struct arm_instruction (*decode)(struct cursor *) =
		is_thumb(code, l->entry, elf_vaddr) ? arm_decode_thumb : arm_decode;
	int32_t to_skip = 0;

	for (int i = 0; i < MAX_INSTRUCTIONS; i++) {
		struct cursor c = code_instructions_at(code, elf_vaddr);
		struct arm_instruction instruction = decode(&c);
		enum lookahead_status status = CONTINUES;

		if (c.failed || elf_vaddr >= l->entry->end)
			break;
		if (to_skip)
			to_skip--;
		else if (instruction.effect == ARM_SKIP_NEXT)
			to_skip = instruction.amount;
		else if (instruction.effect == ARM_BRANCH)
			elf_vaddr += (uint64_t)instruction.amount - c.pos;
		else
			status = follow(l, instruction);
		elf_vaddr += c.pos;

		bool is_tail_call = instruction.effect == ARM_BRANCH &&
				    (elf_vaddr < l->entry->start || elf_vaddr >= l->entry->end ||
				     has(l->popped, ARM_LR));
		if (status != CONTINUES || is_tail_call)
			return is_tail_call ? RETURNED : status;
	}
	return TABLE_APPLIES;
}

static bool make_rule_from_return(const struct arm_lookahead *l, struct unwind_rule *rule)
{
	struct register_offset cfa = l->registers[ARM_SP];

	rule_init(rule, RULE_CALL, location_in_register(cfa.base, cfa.offset),
		  location_in_register(ARM_LR, 0));
	for (unsigned number = 0; number < ARM_PC; number++) {
		if (!has(l->popped, number))
			continue;
		if (l->popped_at[number].base != cfa.base)
			return false;
		struct value_location slot =
			location_in_slot(l->popped_at[number].offset - cfa.offset);
		if (number == ARM_LR)
			rule->return_addr = slot;
		else
			rule_restore(rule, number, slot);
	}
	return true;
}

static bool make_rule_from_table(const struct arm_lookahead *l, struct unwind_rule *rule)
{
	const struct unwind_rule *table = &l->entry->rule;

	if (table->kind != RULE_CALL)
		return false;
	struct register_offset cfa = moved(l->registers[table->cfa.base], table->cfa.offset);
	rule_init(rule, RULE_CALL, location_in_register(cfa.base, cfa.offset),
		  has(l->pushed, ARM_LR) ? location_in_register(ARM_LR, 0) : table->return_addr);
	for (size_t i = 0; i < table->restored_count; i++)
		if (!has(l->pushed, table->restored[i].target))
			rule_restore(rule, table->restored[i].target, table->restored[i]);
	return true;
}

bool arm_lookahead_find_rule(const struct code *code, const struct exidx_entry *entry,
			     uint64_t elf_vaddr, struct unwind_rule *rule)
{
	struct arm_lookahead l = { .entry = entry };

	for (unsigned number = 0; number < ARM_PC; number++)
		l.registers[number].base = number;
	if (!(run(&l, code, elf_vaddr) == RETURNED ? make_rule_from_return(&l, rule) :
						     make_rule_from_table(&l, rule)))
		return false;
	rule->is_inferred = true;
	return true;
}
