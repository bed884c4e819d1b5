/*
 * Tells whole stacks from broken ones in folded text. Any profiler may have written it, and each
 * language has its own roots, so a stack is called broken only on evidence in the text.
 */
#pragma once

#include "profile/sample.h"
#include "symbolize/roots.h"

/* Whether a line's stack starts in the C library's, Go's or the kernel's start-up code. */
bool folded_has_native_root(const char *stack);

/* `is_native` says that some line of the text has such a root, so that the others should too. */
enum truncation folded_judge_stack(struct frame_roles *roles, const struct sample *sample,
				   bool is_native);
