/*
 * A precise event gives the exact address of its sample, but the call chain is taken at the
 * interrupt, which comes some instructions later: the skid. By then the thread may have called
 * another function, returned from this one, or entered or left the kernel.
 */
#pragma once

#include <stddef.h>

#include "symbolize/frame_table.h"

/*
 * How many frames at the leaf end of a stack give way to those of the exact address. `exact` is
 * the function at that address, and not a call that was inlined into it.
 */
size_t skid_frames_to_drop(const struct frame_table *table, uint32_t exact, const uint32_t *frames,
			   size_t depth);
