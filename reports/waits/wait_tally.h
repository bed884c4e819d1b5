/* Waits added up by site, and what each thread did besides. Each worker has one, zeroed. */
#pragma once

#include "reports/waits/wait_site.h"

struct wait_sums {
	struct cost cost;
	uint64_t states[WAIT_STATE_COUNT];
	uint64_t longest; /* 0 if the source has only totals */
	uint64_t longest_start;
	uint32_t longest_run;
	uint64_t unfinished; /* how many were still going on when the recording ended */
};

void wait_sums_merge(struct wait_sums *into, const struct wait_sums *from);

struct wait_tally {
	struct interner sites;	      /* of struct wait_site */
	ARRAY(struct wait_sums) sums; /* by site */
	struct interner threads;      /* of struct task_id */
	ARRAY(uint64_t) running;      /* by thread, in the unit of the event that tells it */

	/* Of waits that have a recorded start, so that these gaps are the recording's fault. */
	uint64_t without_state;
	uint64_t without_stack;
	uint64_t weight_without_start;
};

void wait_tally_deinit(struct wait_tally *tally);
void wait_tally_add_wait(struct wait_tally *tally, const struct wait_site *site,
			 const struct sample *sample);
void wait_tally_add_running(struct wait_tally *tally, struct task_id thread, uint64_t weight);
void wait_tally_merge(struct wait_tally *into, const struct wait_tally *from);

static inline const struct wait_site *wait_tally_site(const struct wait_tally *tally, size_t index)
{
	return tally->sites.entries.items[index].bytes;
}

/* Every site's thread has an index. */
uint32_t wait_tally_thread_of(const struct wait_tally *tally, size_t site);
