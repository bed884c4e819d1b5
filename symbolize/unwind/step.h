/* The slow path from a frame to its caller, with all registers and every check. */
#pragma once

#include "symbolize/unwind/walk.h"

/*
 * Adds the last frame's caller by its rule, or without one (NULL) by the frame pointer. When there
 * is none to add, sets the truncation and returns false.
 */
bool walk_step(struct stack_walk *walk, const struct unwind_rule *rule);
