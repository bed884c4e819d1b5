/*
 * How to get from a frame to its caller. CFI, EXIDX, PLT stubs, signal trampolines and frame
 * pointers all become this one form. As in DWARF, everything is found from the CFA, which is the
 * caller's stack pointer unless the rule says otherwise.
 */
#pragma once

#include <elfutils/libdw.h>

#include "symbolize/unwind/state.h"

enum place_kind {
	PLACE_NOWHERE,
	PLACE_REGISTER,	  /* the value is a register plus the offset */
	PLACE_CFA,	  /* the value is the CFA plus the offset */
	PLACE_SLOT,	  /* the value is stored there */
	PLACE_EXPRESSION, /* see expression.h */
};

/* Where a value of the caller is. Has no padding, so that rules compare as bytes. */
struct place {
	uint8_t kind;
	uint8_t base;	/* for PLACE_REGISTER */
	uint8_t target; /* in rule.restored: the caller's register */
	uint8_t op_count;
	int32_t offset;
	union {
		const Dwarf_Op *ops;
		uint64_t ops_bits;
	};
};

static inline struct place place_in_register(unsigned number, int32_t offset)
{
	return (struct place){ .kind = PLACE_REGISTER, .base = (uint8_t)number, .offset = offset };
}

static inline struct place place_in_slot(int32_t cfa_offset)
{
	return (struct place){ .kind = PLACE_SLOT, .offset = cfa_offset };
}

enum rule_kind {
	RULE_UNKNOWN,
	RULE_OUTERMOST, /* the thread's first frame */
	RULE_PLANTED,	/* the same, but it made no call: a runtime stored its address */
	RULE_CALL,
	RULE_SIGNAL, /* a trampoline: its "caller" was interrupted, and made no call */
};

/* A zeroed one is RULE_UNKNOWN. */
struct rule {
	uint8_t kind;
	bool is_inferred; /* from the code: believed only if it leads to a return address */
	uint16_t restored_count;
	uint32_t unused;
	struct place cfa;
	struct place return_addr;
	struct place restored[MAX_REGISTERS]; /* all other registers keep their values */
};

/* The bytes in use. Tables keep no more of a rule than these. */
static inline size_t rule_size(const struct rule *rule)
{
	return offsetof(struct rule, restored) + rule->restored_count * sizeof(struct place);
}

void rule_init(struct rule *rule, enum rule_kind kind, struct place cfa, struct place return_addr);
/* For a frame that has saved no register. Its return address is in its top word, or else in lr. */
void rule_init_inferred(struct rule *rule, const struct abi *abi, int32_t frame_size,
			bool return_addr_is_on_stack);
/* Replaces what the rule said about that register. */
void rule_restore(struct rule *rule, unsigned number, struct place place);
/* NULL when the register keeps its value. */
const struct place *rule_place_of(const struct rule *rule, unsigned number);

/*
 * Turns a frame's registers into its caller's, whose pc is the return address as stored. On
 * failure they are left alone, and stack->missed says whether a read was the cause.
 */
bool rule_apply(const struct rule *rule, struct stack_copy *stack, struct registers *registers);

/* The usual rule in eight bytes: all that a walk needs until it meets one that is not usual. */
struct quick_rule {
	int32_t cfa_offset : 30;
	uint32_t cfa_base : 2;
	int16_t return_addr_slot; /* from the CFA */
	int16_t fp_slot;	  /* from the CFA; 0 when the register keeps its value */
};

enum { QUICK_NONE, QUICK_FROM_SP, QUICK_FROM_FP };

struct quick_rule rule_reduce(const struct rule *rule, const struct abi *abi);
