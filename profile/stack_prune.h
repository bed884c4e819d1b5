#pragma once

#include "profile/stack_set.h"
#include "symbolize/frame_table.h"

/*
 * Cuts each stack above its first call that weighs less than `least` in the call tree, so that the
 * caller takes that cost. The root frame always stays. Stacks may then be equal.
 */
void stack_prune(kept_stacks *stacks, const struct frame_table *frames, uint64_t least);
