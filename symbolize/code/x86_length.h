/*
 * The length of x86 instructions that are newer than Capstone. Without it, all that follows one
 * would be decoded from the wrong byte.
 */
#pragma once

#include "base/cursor.h"

/*
 * Of an instruction with a VEX or EVEX prefix, or in the opcode rows to which extensions are added.
 * None of those branches. 0 for any other, and for one that is cut short.
 */
size_t x86_plain_length(struct cursor code, bool is_64_bit);
