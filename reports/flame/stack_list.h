/*
 * The stacks of a page in dictionary order, so that each needs only the frames that it does not
 * share with the one before. Those are the nodes of the call tree, in preorder.
 */
#pragma once

#include "base/prefetch.h"
#include "reports/flame/sample_log.h"

struct listed_stack {
	const struct stack *stack;
	uint32_t shared;     /* frames from the root that the stack before has too */
	uint32_t kept;	     /* if fewer than it has, a mark stands for the rest */
	size_t first_sample; /* in the list's samples */
};

struct stack_list {
	ARRAY(struct listed_stack) stacks;
	const struct logged_sample **samples; /* by stack */
	size_t sample_count;
	uint64_t pruned_below; /* 0, or the weight that a call needs to be surely kept */
};

struct stack_limits {
	size_t stacks;
	size_t nodes;
};

/* Uses up the rows of a closed log. `ranks` is as for stack_sort, and differs for all frames.
 */
void stack_list_init(struct stack_list *list, struct sample_log *log, const uint32_t *ranks,
		     struct stack_limits limits, unsigned workers);
void stack_list_deinit(struct stack_list *list);

static inline bool listed_stack_is_pruned(const struct listed_stack *listed)
{
	return listed->kept < listed->stack->depth;
}

/* Its own frames, for a loop that will come to them. */
static inline void listed_stack_prefetch(const struct listed_stack *listed)
{
	prefetch(listed->stack);
	prefetch(&listed->stack->halves[listed->shared]);
}

/* Where the samples of the stacks before `index` end. */
static inline size_t stack_list_samples_before(const struct stack_list *list, size_t index)
{
	return index < list->stacks.count ? list->stacks.items[index].first_sample :
					    list->sample_count;
}
