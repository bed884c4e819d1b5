/* Completes a chain from the registers and the stack copy that a sample may carry. */
#pragma once

#include "ingest/processes.h"
#include "symbolize/chain.h"
#include "symbolize/regions.h"

struct user_stack {
	struct regions *regions;
	struct unwinder *unwinder;	   /* made when first needed */
	struct stitcher *stitcher;	   /* or NULL */
	const struct address_space *space; /* of the sample at hand */
};

void user_stack_init(struct user_stack *stack, struct regions *regions, bool stitches);
void user_stack_deinit(struct user_stack *stack);

/* The sample must have registers. */
enum truncation user_stack_complete(struct user_stack *stack, struct chain *chain,
				    const struct raw_sample *sample, const struct task *task);
