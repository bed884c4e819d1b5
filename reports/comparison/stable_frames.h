/*
 * Frames as they stay from build to build: known by a stabilized name alone, whatever their binary
 * is called. They live in a frame table of their own, which all runs and workers share.
 */
#pragma once

#include "symbolize/frame_table.h"

struct frame_table *stable_table_create(void);

/* One worker's way from frames to stable ones. Start with { frames, stable }. */
struct stabilizer {
	const struct frame_table *frames;
	struct frame_table *stable;
	ARRAY(uint32_t) stable_plus_one; /* by frame id */
	ARRAY(uint32_t) stack;
};

void stabilizer_deinit(struct stabilizer *stabilizer);
uint32_t stabilizer_frame(struct stabilizer *stabilizer, uint32_t frame);

/*
 * Fills `stack` from frames whose leaf comes first, with at most `limit` of them, root first. A
 * piece that the compiler split off, such as f.part.0 under f, is no call of its own.
 */
void stabilizer_stack(struct stabilizer *stabilizer, const uint32_t *frames, size_t depth,
		      size_t limit);
