/*
 * A flame graph as one page. It carries the stacks themselves, and its script, in page/, computes
 * every view from them. page/unpack.js describes the data.
 */
#pragma once

#include <stdio.h>

#include "base/time_range.h"
#include "base/warnings.h"
#include "query/frame_grouping.h"
#include "reports/flame/stack_list.h"
#include "reports/request.h"

/* A recording, or one of the runs of a snapshot. */
struct page_run {

	uint64_t zero; /* the time that --from and --to count from */
	double per;    /* the units of work that its costs are divided by; 1 for none */

	/* In a comparison. */
	bool is_base;
	bool is_uncounted;
	bool has_blocks;
};

/* Past these, a page drops detail so that a browser can still open it. */
struct page_limits {
	struct stack_limits stacks;
	size_t cells;
};

#define PAGE_LIMITS                                                                \
	((struct page_limits){ .stacks = { .stacks = 2000000, .nodes = 20000000 }, \
			       .cells = 4000000 })

/* Borrows everything. */
struct flame_page {
	struct sample_log *log;
	struct frame_table *frames;
	ARRAY(struct page_run) runs; /* as the log's origins number them */
	struct time_range times;     /* after each run's zero; empty if the page is to have none */

	const char *heading; /* the title, then further lines */
	const struct warnings *warnings;
	const struct request *request; /* these three are for the commands that the page suggests */
	string_list files;
	string_list base_files;
	const char *unit;     /* "ns", "cycles"... */
	double min_percent;   /* thinner frames are not drawn */
	const char *grouping; /* "thread", "process" or "layer" */
	bool draws_groups;    /* as the outermost row */
	bool hides_inlined;   /* inlined frames count only as owners */

	struct frame_grouping *stable; /* makes it a comparison, in red and blue */
	double alpha;		       /* of a comparison's tests */

	struct page_limits limits;
	unsigned workers;
};

/* Once for a closed log. The bytes depend on no order and no id. Write errors stay in the FILE. */
void flame_write_html(const struct flame_page *page, FILE *out);
