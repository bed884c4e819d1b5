/*
 * Which frames count as one in a report's rows, such as all frames of a function. Each group has
 * one frame that stands for it, the same for every worker and recording.
 */
#pragma once

#include <pthread.h>

#include "base/interner.h"
#include "query/inlining_survey.h"
#include "symbolize/frame_table.h"

enum frame_group {
	BY_FUNCTION,
	BY_BINARY,
	BY_FILE,
	BY_LINE,
	BY_CALL_SITE, /* name, file and line, in whichever binary */
	/*
	 * The name without what differs from build to build, in whichever binary. The frames that
	 * stand for these groups live in a table of their own.
	 */
	BY_STABLE_NAME,
};

/* Safe from any thread. */
struct frame_grouping {
	enum frame_group by;
	struct frame_table *stable; /* only BY_STABLE_NAME, as is the next */
	struct inlining_survey inlining;
	pthread_mutex_t lock;
	struct interner keys;
	ARRAY(uint32_t) frames;		 /* by key */
	ARRAY(uint32_t) stable_plus_one; /* by frame id; empty it when `inlining` changes names */
};

void frame_grouping_init(struct frame_grouping *grouping, enum frame_group by);
void frame_grouping_deinit(struct frame_grouping *grouping);

/* One worker's cache of a grouping. Start with { grouping, frames }. */
struct frame_grouper {
	struct frame_grouping *grouping;
	struct frame_table *frames;
	ARRAY(uint32_t) group_plus_one; /* by frame id, as is the next */
	ARRAY(uint8_t) is_call_plus_one;
};

void frame_grouper_deinit(struct frame_grouper *grouper);

uint32_t frame_grouper_find(struct frame_grouper *grouper, uint32_t id);

/* The frame that stands for this one's group. */
static inline uint32_t frame_grouper_get(struct frame_grouper *grouper, uint32_t frame)
{
	if (frame < grouper->group_plus_one.count && grouper->group_plus_one.items[frame])
		return grouper->group_plus_one.items[frame] - 1;
	return frame_grouper_find(grouper, frame);
}

/* Whether this inlined frame counts as a real call, because another build makes one. */
bool frame_grouper_counts_as_call(struct frame_grouper *grouper, uint32_t frame);

/* A group of its own for what is no code, such as "<self>". */
uint32_t frame_grouper_mark(struct frame_grouper *grouper, const char *text);

/* By stable name, a piece that the compiler split off, as f.part.0 under f, is no call. */
static inline bool frame_grouper_is_piece(struct frame_grouper *grouper, uint32_t callee,
					  uint32_t caller)
{
	return grouper->grouping->stable && callee != caller &&
	       frame_grouper_get(grouper, callee) == frame_grouper_get(grouper, caller) &&
	       frame_table_get(grouper->frames, callee)->key.raw !=
		       frame_table_get(grouper->frames, caller)->key.raw;
}

/* What a frame is called in every build and run. The caller frees it. */
char *frame_stable_name(const struct frame *frame, const struct inlining_survey *inlining);

/* For each frame of a table that takes no more, the first that is shown alike. The caller frees it.
 */
uint32_t *frames_first_by_name(const struct frame_table *frames);
