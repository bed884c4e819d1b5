/*
 * Numbers the processes that held one pid in turn, and the threads that held one tid, from 0. It
 * follows forks, exits and execs in order, and copes with any one of them being lost.
 */
#pragma once

#include "base/array.h"
#include "ingest/id_numbers.h"
#include "ingest/process_change.h"

/* Start zeroed but for the numbers, which are borrowed. */
struct generations {
	struct id_numbers *numbers;
	ARRAY(struct id_holder) holders;
	uint64_t first_time; /* of any change that has one */
};

/* Of the process and the thread that a change is about, once it has been applied. */
struct generation_pair {
	uint32_t process;
	uint32_t thread;
};

void generations_deinit(struct generations *generations);

struct generation_pair generations_apply(struct generations *generations,
					 const struct process_change *change);
/* Whether this generation is the latest process with the pid, and all its threads have exited. */
bool generations_has_ended(const struct generations *generations, int32_t pid, uint32_t generation);
