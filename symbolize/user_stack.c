#include "symbolize/user_stack.h"

void user_stack_init(struct user_stack *stack, struct regions *regions,
		     struct generated_code *generated, bool stitches)
{
	*stack = (struct user_stack){ .regions = regions,
				      .generated = generated,
				      .stitcher = stitches ? stitcher_create() : NULL };
}

void user_stack_deinit(struct user_stack *stack)
{
	if (stack->unwinder)
		unwinder_destroy(stack->unwinder);
	if (stack->stitcher)
		stitcher_destroy(stack->stitcher);
}

static const struct code_range *locate_code(void *context, uint64_t runtime_addr)
{
	struct user_stack *stack = context;
	const struct code_range *range =
		regions_find_code(stack->regions, stack->task->user_space, runtime_addr);

	if (range->kind == CODE_IN_TABLE || !stack->task->jitdump)
		return range;
	return generated_code_range(stack->generated, stack->sample, stack->task, range,
				    runtime_addr);
}

/* A frameless leaf has saved no frame record, so frame pointers skip its caller. */
static void restore_caller_of_leaf(struct user_stack *stack, struct chain *chain,
				   const struct user_state *state)
{
	size_t leaf = chain->kernel_depth;
	size_t callers = chain->addresses.count - leaf - 1;
	uint64_t caller;

	if (!unwinder_caller_in_link_register(stack->unwinder, state, chain->addresses.items[leaf],
					      locate_code, stack, &caller) ||
	    (callers && chain->addresses.items[leaf + 1] == caller))
		return;

	uint64_t *addresses = chain_edit(chain, 1);
	chain->addresses.count++;
	memmove(&addresses[leaf + 2], &addresses[leaf + 1], callers * sizeof(*addresses));
	addresses[leaf + 1] = caller;
}

static enum truncation unwind(struct user_stack *stack, struct chain *chain,
			      const struct user_state *state, uint64_t thread_key)
{
	struct unwound_stack unwound = unwinder_walk(stack->unwinder, state, locate_code, stack);

	if (!unwound.depth)
		return state->abi ? unwound.truncation : TRUNCATION_UNKNOWN;
	if (stack->stitcher)
		stitcher_complete(stack->stitcher, thread_key, &unwound);

	/* The registers are those of the interrupt, which may come after the sampled address. */
	uint64_t leaf = chain->addresses.items[0];
	if (!chain->kernel_depth && leaf && leaf != unwound.frames[0].runtime_addr) {
		chain->has_skid = true;
		chain->addresses.count = 0;
	}

	size_t first = chain->addresses.count - chain->kernel_depth;
	uint64_t *addresses = chain_edit(chain, unwound.depth);
	size_t depth = chain->addresses.count;

	for (size_t i = first; i < unwound.depth; i++)
		addresses[depth++] = unwound.frames[i].runtime_addr;
	chain->addresses.count = depth;
	chain->user_has_return_addresses = false;
	return unwound.truncation;
}

enum truncation user_stack_complete(struct user_stack *stack, struct chain *chain,
				    const struct raw_sample *sample, const struct task *task)
{
	const struct recording_facts *facts = &stack->regions->symbolizer->header->facts;
	struct user_state state = {
		.machine = facts->arch,
		.abi = sample->register_abi,
		.register_mask = sample->event->user_registers,
		.registers = sample->registers.bytes,
		.stack = sample->stack,
		.stack_size = sample->stack_size,
		.stack_capacity = sample->stack_capacity,
		.pac_mask = facts->pac_mask,
		.swap = sample->swap,
	};

	if (!stack->unwinder)
		stack->unwinder = unwinder_create();
	stack->sample = sample;
	stack->task = task;
	if (sample->event->sample_type & PERF_SAMPLE_STACK_USER && chain->lacks_user_callers)
		return unwind(stack, chain, &state, map_pair(task->epoch, (uint32_t)sample->tid));
	if (chain->user_has_return_addresses && chain->addresses.count > chain->kernel_depth &&
	    sample->event->sample_type & PERF_SAMPLE_CALLCHAIN)
		restore_caller_of_leaf(stack, chain, &state);
	return TRUNCATION_UNKNOWN;
}
