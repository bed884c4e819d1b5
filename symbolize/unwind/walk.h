/* The state of one walk, shared by the fast loop (unwinder.c) and the slow step (step.c). */
#pragma once

#include "symbolize/unwind/rule.h"

/* A frame takes at least four bytes of a copy, which has less than 64 KiB. */
enum { MAX_UNWIND_DEPTH = 1 << 14, RECENT_RANGES = 8 };

struct stack_walk {
	const struct user_state *state;
	const struct abi *abi;
	struct stack_copy stack;
	size_t prefetched;  /* bytes of the copy */
	uint64_t code_mask; /* takes signatures and the Thumb bit off a return address */

	code_locator *locate;
	void *context;
	struct code_range recent[RECENT_RANGES];
	size_t ranges_seen;

	struct unwound_frame *frames;
	size_t depth;
	enum truncation truncation;

	/* About the last frame. */
	struct code_range range;
	uint64_t fp; /* 0 when it is not known */
	bool was_interrupted;
	bool came_by_frame_pointer;

	/*
	 * The fast loop follows only the stack and frame pointers, and notes each frame's rule.
	 * The other registers lag behind, and catch up when a rule turns out to need them.
	 */
	const struct unwind_rule **rules;
	struct registers registers;
	size_t registers_depth; /* the depth at which they were current; 0 before any use */
};

static inline uint64_t walk_sp(const struct stack_walk *walk)
{
	return walk->frames[walk->depth - 1].stack_pointer;
}

/* The result is valid until the next call. A table for another ABI counts as a missing binary. */
const struct code_range *walk_range_at(struct stack_walk *walk, uint64_t runtime_addr);

/* Removes the pointer signature and the Thumb bit from a stored return address. */
uint64_t walk_strip(struct stack_walk *walk, uint64_t stored);

/* Whether the address is in code and, if that code can be read, directly follows a call. */
bool walk_is_return_addr(struct stack_walk *walk, uint64_t address);

/* Whether the kernel ended the copy early, as it does at the top of a stack. */
bool walk_copy_met_absent_page(const struct stack_walk *walk);
/* Why a rule could not be followed, given walk->stack.missed. */
enum truncation walk_cause_of_miss(const struct stack_walk *walk);
