/* Completes a chain from the registers and the stack copy that a sample may carry. */
#pragma once

#include "ingest/processes.h"
#include "symbolize/chain.h"
#include "symbolize/generated_code.h"

struct user_stack {
	struct regions *regions;
	struct generated_code *generated;
	struct unwinder *unwinder;	 /* made when first needed */
	struct stitcher *stitcher;	 /* or NULL */
	const struct raw_sample *sample; /* the one being unwound */
	const struct task *task;
};

void user_stack_init(struct user_stack *stack, struct regions *regions,
		     struct generated_code *generated, bool stitches);
void user_stack_deinit(struct user_stack *stack);

/* The sample must have registers. Returns TRUNCATION_UNKNOWN if there was nothing to unwind. */
enum truncation user_stack_complete(struct user_stack *stack, struct chain *chain,
				    const struct raw_sample *sample, const struct task *task);
