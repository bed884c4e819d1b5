/* Which samples count, and which of their frames. */
#pragma once

#include "profile/sample.h"
#include "query/matcher.h"

struct id_range {
	int64_t first;
	int64_t last;
};

typedef ARRAY(struct id_range) id_ranges;

enum { SELECTS_RUNNING = 1 << WAIT_STATE_COUNT };

/* By wait_state, and then "running". NULL ends it. */
extern const char *const state_names[];

/* A zeroed selection takes everything. It borrows its parts. */
struct selection {
	id_ranges pids;
	id_ranges tids;
	id_ranges cpus;
	struct pattern *thread;
	struct pattern *excluded_thread;
	struct pattern *thread_of; /* the query finds its threads beforehand; see thread_search.h */
	struct pattern *process;
	struct pattern *focus;
	struct pattern *ignore;
	struct pattern *hide;
	struct pattern *only;
	struct pattern *root; /* like focus, and cuts off the callers of its outermost match */
	uint32_t states;      /* a bit for each wait_state, and SELECTS_RUNNING; 0 for all */
	bool drops_unfinished_waits; /* those whose start, end or stack was not recorded */
	bool folds_recursion; /* a function, or a short cycle of them, does not follow itself */
};

bool selection_looks_at_stacks(const struct selection *selection);
bool selection_takes_everything(const struct selection *selection);

/* One worker's means to apply a selection. */
struct selector {
	const struct selection *selection;
	struct frame_table *frames;
	bool looks_at_threads;
	bool looks_at_stacks;
	struct matcher thread;
	struct matcher excluded_thread;
	struct matcher process;
	struct matcher focus;
	struct matcher ignore;
	struct matcher hide;
	struct matcher only;
	struct matcher root;
	ARRAY(uint32_t) kept_frames;
	ARRAY(uint64_t) kept_addresses;
};

void selector_init(struct selector *selector, const struct selection *selection,
		   struct frame_table *frames);
void selector_deinit(struct selector *selector);

bool selection_looks_at_threads(const struct selection *selection);

/* Needs no stack. */
bool selector_wants_thread(struct selector *selector, const struct sample *sample);
/*
 * Applies focus, ignore and root, and then hides and folds frames, in a copy that holds until the
 * next call. A stack that is hidden whole becomes [hidden].
 */
bool selector_edit_stack(struct selector *selector, struct sample *sample);
