/*
 * Remembers which of a thread's frames have had more than one caller, so that the stitcher does not
 * guess their callers. The tables are of fixed size: a hash collision can make a frame seem
 * ambiguous, but never hides a known ambiguity.
 */
#pragma once

#include "symbolize/unwind/unwind.h"

struct caller_history;

struct caller_history *caller_history_create(void);
void caller_history_destroy(struct caller_history *history);

/* Pass only sampled frames: stitched ones are no evidence. */
void caller_history_note(struct caller_history *history, uint64_t thread,
			 const struct unwound_stack *stack);
/* Whether earlier stacks suggest that the frame could have a caller other than this one. */
bool caller_history_is_ambiguous(const struct caller_history *history, uint64_t thread,
				 const struct unwound_frame *frame,
				 const struct unwound_frame *caller);
