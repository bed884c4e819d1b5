/*
 * Carries samples from one frame table to another, which may name functions otherwise, and may
 * keep neither inlined frames nor lines. This is how unlike reports share one reading.
 */
#pragma once

#include "profile/sample.h"
#include "symbolize/frame_table.h"

enum filter_class {
	FILTER_FUNCTION = 1,
	FILTER_LIBRARY_FUNCTION,
	/* The rest are for inlined calls. */
	FILTER_DROPPED,
	FILTER_KEPT,
	FILTER_KEPT_IN_LIBRARY, /* only where the real function around it is a
				 * FILTER_LIBRARY_FUNCTION
				 */
};

/* Picks the inlined calls that stay although the naming does not keep them. */
struct frame_filter {
	enum filter_class (*class_of)(const struct frame_filter *filter, const struct frame *frame);
};

/* One worker's. Set the first three, of which `from` and `to` may be one table. */
struct frame_translator {
	const struct frame_table *from;
	struct frame_table *to;
	const struct frame_filter *filter; /* NULL lets none stay */

	ARRAY(uint32_t) translations; /* plus one */
	ARRAY(uint8_t) classes;
	ARRAY(uint32_t) frames;
	ARRAY(uint64_t) addresses;
};

void frame_translator_deinit(struct frame_translator *translator);

uint32_t frame_translator_map(struct frame_translator *translator, uint32_t frame);
/* Points the sample at a translated stack, which holds until the next call. */
void frame_translator_map_stack(struct frame_translator *translator, struct sample *sample);
