/* Copies of samples that wait for their turn. A zeroed queue is empty. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "profile/sample.h"

struct sample_queue {
	ARRAY(struct sample) samples;
	struct arena arena;
};

void sample_queue_deinit(struct sample_queue *queue);

/* The copy has all but its sites, and the first `field_count` of its fields. */
void sample_queue_add(struct sample_queue *queue, const struct sample *sample, size_t field_count);
void sample_queue_clear(struct sample_queue *queue);
