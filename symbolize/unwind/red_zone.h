/*
 * OpenSSL's SHA-512 for AVX2 moves its stack pointer down round by round, and its CFI finds the
 * frame through a pointer just below that, in the red zone. A sample's copy starts at the stack
 * pointer, and so lacks it. But the pointer is itself a copy, of one that the prologue left higher
 * up.
 */
#pragma once

#include "symbolize/unwind/walk.h"

/* If the rule is of that kind and the original is beyond doubt, gives a rule that goes through it.
 */
bool red_zone_mend_rule(struct stack_walk *walk, const struct unwind_rule *rule,
			struct unwind_rule *mended);
