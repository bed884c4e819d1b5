/* Finds the saved frame pointer and return address of code that has no rule. */
#pragma once

#include "symbolize/unwind/walk.h"

/* How far up the stack a register may point, to be taken for a frame pointer. */
enum { MAX_GUESSED_FRAME_SIZE = 1 << 20 };

struct frame_record {
	unsigned fp; /* the register that led to it */
	uint64_t runtime_addr;
	uint64_t saved_fp;
	uint64_t return_addr;
};

/* Finds the last frame's record, or returns why there is none. The registers must be current. */
enum truncation frame_record_find(struct stack_walk *walk, struct frame_record *record);
