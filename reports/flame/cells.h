/* A cell is the samples of one stack and one origin in one slot of time, or a single wait. */
#pragma once

#include "reports/flame/stack_list.h"

/*
 * Slot 2n is the instant of tick n, and slot 2n + 1 lies between that and the next. A window of
 * the commands includes both its ends, and so one from a tick to a tick is exactly some slots.
 */
struct cell_grid {
	uint64_t tick;	       /* in ns; with 0 there is one slot, and waits are summed too */
	const uint64_t *zeros; /* by run: the time of tick 0 */
	uint32_t slot_count;

	const uint32_t *origin_ranks;
};

struct cell {
	uint32_t stack;	 /* its index in the list */
	uint32_t origin; /* its rank */
	uint32_t slot;
	bool is_interval; /* a wait, which keeps its own time, counted from tick 0 */
	struct flame_event event;
};

typedef ARRAY(struct cell) cell_list;

/* Of the stacks from `first` up to `end`, in order of stack, origin and time. The caller frees it.
 */
cell_list cells_of_stacks(const struct sample_log *log, const struct stack_list *list, size_t first,
			  size_t end, const struct cell_grid *grid);
