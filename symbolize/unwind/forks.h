/*
 * Where a thread has been seen to reach the same frames by more than one way, so that a frame does
 * not tell its caller. Fixed in size: a collision can invent a fork, and never hides a known one.
 */
#pragma once

#include "symbolize/unwind/unwind.h"

struct forks;

struct forks *forks_create(void);
void forks_destroy(struct forks *forks);

/* For sampled frames only: borrowed ones are no evidence. */
void forks_note(struct forks *forks, uint64_t thread, const struct unwound_stack *stack);
/* Whether anything noted says that the frame could have another caller than this one. */
bool forks_cast_doubt(const struct forks *forks, uint64_t thread, const struct unwound_frame *frame,
		      const struct unwound_frame *caller);
