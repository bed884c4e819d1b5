/*
 * A symbolizer warns only of the binaries that the counted samples hit. Samples that were resolved
 * once and are counted many times have to put those hits back for each question.
 */
#pragma once

#include "symbolize/symbolizer.h"

struct image_hit {
	struct image *image;
	bool lacked_name;
};

/* A zeroed one is empty. */
struct symbol_hits {
	ARRAY(struct image_hit) images;
	uint64_t samples;
	uint64_t unmapped_samples;
};

/* The frames of some of the samples. Any thread may add to it. It is released with free(). */
struct used_frames {
	_Atomic uint64_t samples;
	_Atomic uint64_t unmapped_samples; /* whose leaf is `unmapped_frame` */
	uint32_t unmapped_frame;
	uint32_t frame_count;
	atomic_bool is_used[];
};

struct used_frames *used_frames_create(struct frame_table *frames);

static inline void used_frames_mark(struct used_frames *use, const uint32_t *frames, size_t depth)
{
	for (size_t i = 0; i < depth; i++)
		if (!atomic_load_explicit(&use->is_used[frames[i]], memory_order_relaxed))
			use->is_used[frames[i]] = true;
}

/* These three are for the time between passes. */
void symbol_hits_forget(struct symbolizer *symbolizer);
void symbol_hits_save(struct symbol_hits *hits, struct symbolizer *symbolizer);
/* Only the part that `use` accounts for; all if that is NULL. */
void symbol_hits_restore(const struct symbol_hits *hits, struct symbolizer *symbolizer,
			 const struct used_frames *use);

void symbol_hits_deinit(struct symbol_hits *hits);
