/*
 * The stacks and cells of a page as compressed columns of varints, which page/unpack.js reads.
 * They are cut into segments by content alone, so any number of workers gives the same bytes.
 */
#pragma once

#include "reports/flame/cells.h"
#include "reports/flame/page_frames.h"
#include "reports/format/json.h"

enum segment_column {
	COLUMN_SHAPES,	/* by stack: frames that it shares, frames of its own, cells */
	COLUMN_FRAMES,	/* those own frames, from the root */
	COLUMN_ORIGINS, /* by cell: how far it is past the origin of the stack's cell before */
	COLUMN_SLOTS,	/* likewise, or the slot itself if the origin is new; none for a wait */
	COLUMN_COSTS,	/* samples; then 0 if each weighs as in the cell before, else weight + 1 */
	COLUMN_WAITS,	/* by wait: start and length */
	COLUMN_SPREADS, /* by cell, in two halves: what its squared weights exceed equal ones by */
	SEGMENT_COLUMN_COUNT
};

struct page_segment {
	size_t first_stack;
	size_t end_stack;
	size_t nodes;
	size_t cells;
	struct buffer columns[SEGMENT_COLUMN_COUNT];
};

struct page_segments {
	const struct sample_log *log;
	const struct stack_list *list;
	const struct page_frames *frames;
	const struct cell_grid *grid;
	bool has_spreads;
	ARRAY(struct page_segment) all;
};

/* Set all but `all` first. May be repeated for another grid. Returns the number of cells. */
size_t page_segments_pack(struct page_segments *segments, unsigned workers);
void page_segments_write(const struct page_segments *segments, struct json *json);
void page_segments_deinit(struct page_segments *segments);
