/* One walk in progress, as its two halves share it: the quick loop and the careful step. */
#pragma once

#include "symbolize/unwind/rule.h"

/* A frame takes at least four bytes of a copy, which has less than 64 KiB. */
enum { MAX_UNWIND_DEPTH = 1 << 14, RECENT_RANGES = 8 };

struct walk {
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
	 * The quick loop follows only the stack and frame pointers, and notes each frame's rule.
	 * The other registers lag behind, and catch up when a rule turns out to need them.
	 */
	const struct rule **rules;
	struct registers registers;
	size_t registers_depth; /* the depth at which they were current; 0 before any use */
};

static inline uint64_t walk_sp(const struct walk *walk)
{
	return walk->frames[walk->depth - 1].stack_pointer;
}

/* Holds until the next call. A table that cannot serve this process makes a missing binary. */
const struct code_range *walk_range_at(struct walk *walk, uint64_t runtime_addr);

/* Takes what is no part of the address off a return address. */
uint64_t walk_strip(struct walk *walk, uint64_t stored);

/* Whether it is in code, and as far as that code is at hand, a place to return to. */
bool walk_is_return_addr(struct walk *walk, uint64_t address);

/* Whether the kernel ended the copy early, as it does at the top of a stack. */
bool walk_copy_met_absent_page(const struct walk *walk);
/* Why a rule could not be followed, given walk->stack.missed. */
enum truncation walk_cause_of_miss(const struct walk *walk);
