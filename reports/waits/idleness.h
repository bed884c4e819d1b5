/* Which waits hold something up, and which threads only idle. docs/waits.md has the rules. */
#pragma once

#include "reports/waits/wait_tally.h"

struct site_verdict {
	uint64_t holding_up; /* the part of its time that is taken to delay some work */
	bool is_of_idle_pool;
};

struct idleness_input {
	const struct wait_tally *tally;
	const struct frame_table *frames;
	/* By run: how much time was selected. NULL where ranges make that differ by thread. */
	const uint64_t *elapsed;
};

/* By site. The caller frees the array. */
struct site_verdict *idleness_judge(struct idleness_input input);
