/*
 * Carries samples from one frame table to another, which may name functions otherwise, and may
 * keep neither inlined frames nor lines. This is how unlike reports share one reading.
 */
#pragma once

#include "profile/sample.h"
#include "symbolize/frame_table.h"

/* One worker's. Start with { from, to }; if they are one table, it changes nothing. */
struct frame_translator {
	const struct frame_table *from;
	struct frame_table *to;
	ARRAY(uint32_t) translations; /* plus two, so that FRAME_NONE is 1 and 0 is unknown */
	ARRAY(uint32_t) frames;
	ARRAY(uint64_t) addresses;
};

void frame_translator_deinit(struct frame_translator *translator);

/* FRAME_NONE for a frame that the other table does not keep. */
uint32_t frame_translator_map(struct frame_translator *translator, uint32_t frame);
/* Points the sample at a translated stack, which holds until the next call. */
void frame_translator_map_stack(struct frame_translator *translator, struct sample *sample);
