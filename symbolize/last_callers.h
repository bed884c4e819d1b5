/*
 * The callers of the last stack that a worker resolved, with their frames. The next sample is most
 * often of the same thread and has the same outer callers, which then need no lookup.
 */
#pragma once

#include "symbolize/code_index.h"

/* Comparing a shorter chain takes longer than looking it up. */
enum { LAST_CALLERS_WORTH_IT = 28, LAST_CALLERS_LIMIT = 256 };

/* A zeroed one has none. */
struct last_callers {
	int32_t pid;
	uint32_t space_id;
	uint64_t step_back;
	size_t count;
	/* From the root. */
	uint64_t addresses[LAST_CALLERS_LIMIT];
	uint32_t frames[LAST_CALLERS_LIMIT];
};

/* Stores the frames of the outer callers that the part shares with the last, and returns how many.
 */
static inline size_t last_callers_reuse(struct last_callers *last, int32_t pid,
					const struct chain_part *part, uint32_t *frames)
{
	if (last->pid != pid || last->space_id != part->space_id ||
	    last->step_back != part->step_back) {
		last->pid = pid;
		last->space_id = part->space_id;
		last->step_back = part->step_back;
		last->count = 0;
	}

	const uint64_t *addresses = part->addresses;
	const size_t root = part->count - 1;
	const size_t most = MIN(last->count, root);
	size_t shared = 0;

	for (; shared < most && addresses[root - shared] == last->addresses[shared]; shared++)
		frames[root - shared] = last->frames[shared];
	return shared;
}

/* Follows last_callers_reuse, once the other frames are known too. */
static inline void last_callers_keep(struct last_callers *last, const struct chain_part *part,
				     const uint32_t *frames, size_t shared)
{
	const uint64_t *addresses = part->addresses;
	const size_t root = part->count - 1;
	const size_t count = MIN(root, (size_t)LAST_CALLERS_LIMIT);

	for (size_t i = shared; i < count; i++) {
		last->addresses[i] = addresses[root - i];
		last->frames[i] = frames[root - i];
	}
	last->count = count;
}
