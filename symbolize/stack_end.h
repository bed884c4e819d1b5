/* Decides whether a recorded stack is whole, from its frames, its code and how it was recorded. */
#pragma once

#include "ingest/processes.h"
#include "symbolize/chain.h"
#include "symbolize/regions.h"
#include "symbolize/roots.h"

struct stack_end {
	enum truncation truncation;
	bool is_cut; /* known to have lost frames, rather than inferred: root it at [truncated] */
};

struct judged_stack {
	const struct raw_sample *sample;
	const struct task *task;
	const struct chain *chain;
	const uint32_t *frames;	 /* one for each address of the chain */
	enum truncation unwound; /* TRUNCATION_UNKNOWN unless we unwound it */
};

struct cached_call {
	uint64_t address;
	uint32_t space_id;
	enum root_call kind;
};

enum { CALL_CACHE_BITS = 12 };

/* Each worker has its own. */
struct stack_judge {
	struct regions *regions;
	const struct recording_facts *facts;
	bool is_unwound_on_device;
	struct frame_roles roles;
	struct cached_call calls[1 << CALL_CACHE_BITS];
};

/* It must be zeroed already. */
void stack_judge_init(struct stack_judge *judge, struct regions *regions);
void stack_judge_deinit(struct stack_judge *judge);

/* The common case in one load: a chain of callers ends in a function that is always a root. */
static inline bool stack_judge_sees_root(struct stack_judge *judge, const uint32_t *frames,
					 size_t depth)
{
	return depth > 1 && (frame_roles_of(&judge->roles, frames[depth - 1]) &
			     (ROLE_ROOT | ROLE_BOOTSTRAP)) == ROLE_ROOT;
}

struct stack_end stack_judge_end(struct stack_judge *judge, const struct judged_stack *stack);
