/*
 * How to get from a frame to its caller. CFI, EXIDX, PLT stubs, signal trampolines and frame
 * pointers all become this one form. As in DWARF, everything is found from the CFA, which is the
 * caller's stack pointer unless the rule says otherwise.
 */
#pragma once

#include <elfutils/libdw.h>

#include "symbolize/unwind/state.h"

enum location_kind {
	LOCATION_NOWHERE,
	LOCATION_REGISTER, /* the value is a register plus the offset */
	LOCATION_CFA,	   /* the value is the CFA plus the offset */
	LOCATION_SLOT,	   /* the value is stored there */
	LOCATION_POINTER,  /* the value is the word at a register plus the offset, plus `addend` */
	LOCATION_EXPRESSION, /* see expression.h */
};

/* Where one of the caller's values is. Has no padding, so that rules compare as bytes. */
struct value_location {
	uint8_t kind;
	uint8_t base;	/* the register */
	uint8_t target; /* in rule.restored: the caller's register */
	uint8_t op_count;
	int32_t offset;
	union {
		const Dwarf_Op *ops;
		uint64_t ops_bits;
		int64_t addend;
	};
};

static inline struct value_location location_in_register(unsigned number, int32_t offset)
{
	return (struct value_location){ .kind = LOCATION_REGISTER,
					.base = (uint8_t)number,
					.offset = offset };
}

static inline struct value_location location_in_slot(int32_t cfa_offset)
{
	return (struct value_location){ .kind = LOCATION_SLOT, .offset = cfa_offset };
}

static inline struct value_location location_behind_pointer(unsigned number, int32_t offset,
							    int32_t addend)
{
	return (struct value_location){ .kind = LOCATION_POINTER,
					.base = (uint8_t)number,
					.offset = offset,
					.addend = addend };
}

enum rule_kind {
	RULE_UNKNOWN,
	RULE_OUTERMOST,	 /* the thread's first frame */
	RULE_FIBER_ROOT, /* also a first frame, but a runtime stored its address: it made no call */
	RULE_CALL,
	RULE_SIGNAL, /* a trampoline: its "caller" was interrupted, and made no call */
};

/* A zeroed one is RULE_UNKNOWN. */
struct unwind_rule {
	uint8_t kind;
	bool is_inferred; /* from the instructions: valid only if it gives a return address */
	uint16_t restored_count;
	bool is_followed; /* inferred by lookahead.c; where it fails, a frame pointer may still
			     serve */
	uint8_t unused[3];
	struct value_location cfa;
	struct value_location return_addr;
	struct value_location restored[MAX_REGISTERS]; /* all other registers keep their values */
};

/* The bytes in use. Tables keep no more of a rule than these. */
static inline size_t rule_size(const struct unwind_rule *rule)
{
	return offsetof(struct unwind_rule, restored) +
	       rule->restored_count * sizeof(struct value_location);
}

void rule_init(struct unwind_rule *rule, enum rule_kind kind, struct value_location cfa,
	       struct value_location return_addr);
/* For a frame that has saved no register. Its return address is in its top word, or else in lr. */
void rule_init_inferred(struct unwind_rule *rule, const struct abi *abi, int32_t frame_size,
			bool return_addr_is_on_stack);
/* Replaces what the rule said about that register. */
void rule_restore(struct unwind_rule *rule, unsigned number, struct value_location location);
/* NULL when the register keeps its value. */
const struct value_location *rule_location_of(const struct unwind_rule *rule, unsigned number);

/*
 * Turns a frame's registers into its caller's, whose pc is the return address as stored. On
 * failure they are left alone, and stack->missed says whether a read was the cause.
 */
bool rule_apply(const struct unwind_rule *rule, struct stack_copy *stack,
		struct registers *registers);

/* The common form of rule in eight bytes, which is all that the fast loop needs. */
struct fast_rule {
	int32_t cfa_offset : 30;
	uint32_t cfa_base : 2;
	int16_t return_addr_slot; /* from the CFA */
	int16_t fp_slot;	  /* from the CFA; 0 when the register keeps its value */
};

enum { FAST_NONE, FAST_FROM_SP, FAST_FROM_FP };

struct fast_rule rule_reduce(const struct unwind_rule *rule, const struct abi *abi);
