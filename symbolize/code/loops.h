/* The loops of a function, as they lie in its code: from a jump's target down to the jump. */
#pragma once

#include "symbolize/code/listed_instruction.h"

/* Sets the depths and the marks. The instructions are those of one function, in order. */
void loops_mark(struct listed_instruction *instructions, size_t count);
