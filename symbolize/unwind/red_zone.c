#include "symbolize/unwind/red_zone.h"

#include <dwarf.h>

enum { RED_ZONE_SIZE = 128, MAX_SEARCHED_FRAME = 4096 };

/* "The word below sp, plus a constant". */
static bool is_behind_red_zone(const struct value_location *cfa, const struct abi *abi)
{
	const Dwarf_Op *ops = cfa->ops;

	return cfa->kind == LOCATION_EXPRESSION && cfa->op_count == 3 &&
	       ops[0].atom == DW_OP_breg0 + abi->sp && -ops[0].number - 1 < RED_ZONE_SIZE &&
	       ops[1].atom == DW_OP_deref && ops[2].atom == DW_OP_plus_uconst &&
	       ops[2].number < MAX_SEARCHED_FRAME;
}

/*
 * The original points up into the same frame, at the return address. An earlier call may have left
 * such a word as well, so all those in the frame must agree.
 */
bool red_zone_mend_rule(struct stack_walk *walk, const struct unwind_rule *rule,
			struct unwind_rule *mended)
{
	if (walk->depth > 1 || !is_behind_red_zone(&rule->cfa, walk->abi) ||
	    rule->return_addr.kind != LOCATION_SLOT)
		return false;

	uint64_t sp = walk_sp(walk), addend = rule->cfa.ops[2].number;
	uint64_t end = sp + MAX_SEARCHED_FRAME, cfa = 0, word, return_addr;

	for (uint64_t at = sp; at < end && stack_copy_read(&walk->stack, at, &word);
	     at += walk->abi->word_size) {
		uint64_t slot = word + addend + (uint64_t)rule->return_addr.offset;

		if (slot <= at || slot - sp >= MAX_SEARCHED_FRAME || slot % walk->abi->word_size ||
		    !stack_copy_read(&walk->stack, slot, &return_addr) ||
		    !walk_is_return_addr(walk, return_addr))
			continue;
		if (cfa && cfa != word + addend)
			return false;
		cfa = word + addend;
		end = slot;
	}
	if (!cfa)
		return false;
	memcpy(mended, rule, rule_size(rule));
	mended->cfa = location_in_register(walk->abi->sp, (int32_t)(cfa - sp));
	mended->is_inferred = true;
	return true;
}
