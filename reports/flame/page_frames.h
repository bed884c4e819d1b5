/* The frames of a page, with all that its search needs to match as the commands do. */
#pragma once

#include "base/buffer.h"
#include "query/frame_grouping.h"
#include "reports/flame/stack_list.h"

struct page_frames {
	const struct frame_table *table;
	uint32_t pruned;  /* the mark that ends a pruned stack */
	uint32_t *ranks;  /* for stack_sort; they do not depend on ids */
	frame_list used;  /* most used first, which makes their numbers short */
	uint32_t *places; /* by frame id: where it is among those */
};

void page_frames_init(struct page_frames *frames, struct frame_table *table);
void page_frames_deinit(struct page_frames *frames);

/* Finds the frames that the stacks use. No other gets into the page. */
void page_frames_choose(struct page_frames *frames, const struct stack_list *list);
/* As compressed JSON, which the caller deinits. With `stable`, they are drawn under those names. */
struct buffer page_frames_pack(const struct page_frames *frames, struct frame_grouper *stable);
