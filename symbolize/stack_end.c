#include "symbolize/stack_end.h"

#include "base/hash.h"

/* Whether simpleperf's command line asked for frame pointers: its events do not say. */
static bool asks_for_frame_pointers(const char *command_line)
{
	return command_line && strstr(command_line, "--call-graph fp");
}

void stack_judge_init(struct stack_judge *judge, struct regions *regions)
{
	const struct recording_facts *facts = &regions->symbolizer->header->facts;

	judge->regions = regions;
	judge->facts = facts;
	judge->is_unwound_on_device =
		facts->by_simpleperf && !asks_for_frame_pointers(facts->command_line);
	judge->roles.table = regions->symbolizer->frames;
}

void stack_judge_deinit(struct stack_judge *judge)
{
	frame_roles_deinit(&judge->roles);
}

static struct stack_end cut(enum truncation truncation)
{
	return (struct stack_end){ .truncation = truncation, .is_cut = true };
}

static struct stack_end inferred(enum truncation truncation)
{
	return (struct stack_end){ .truncation = truncation };
}

static struct frame_span kernel_part(const struct judged_stack *stack)
{
	return (struct frame_span){ .frames = stack->frames, .depth = stack->chain->kernel_depth };
}

static struct frame_span user_part(const struct judged_stack *stack)
{
	const struct chain *chain = stack->chain;

	return (struct frame_span){ .frames = stack->frames + chain->kernel_depth,
				    .depth = chain->addresses.count - chain->kernel_depth };
}

static uint64_t user_address(const struct judged_stack *stack, size_t at)
{
	return stack->chain->addresses.items[stack->chain->kernel_depth + at];
}

static bool follows_frame_pointers(const struct stack_judge *judge,
				   const struct judged_stack *stack)
{
	return stack->unwound == TRUNCATION_UNKNOWN && !stack->sample->call_branches.count &&
	       !judge->is_unwound_on_device;
}

static enum root_call read_call(struct stack_judge *judge, const struct judged_stack *stack,
				uint64_t address)
{
	const struct code_range *code =
		regions_find_code(judge->regions, stack->task->user_space, address);

	if (code->kind == CODE_MISSING_BINARY)
		return ROOT_CALL_UNKNOWN;
	if (code->kind != CODE_IN_TABLE)
		return ROOT_CALL_NONE;
	/* simpleperf has moved its addresses into the call, but not always to the last byte. */
	return unwind_table_root_call(code->table, address - code->bias,
				      follows_frame_pointers(judge, stack) &&
					      !judge->facts->by_simpleperf);
}

/* What the code says of the caller at a position in the user part. */
static enum root_call call_at(struct stack_judge *judge, const struct judged_stack *stack,
			      size_t at)
{
	uint64_t address = user_address(stack, at) - stack->chain->user_has_return_addresses;
	uint32_t space_id = address_space_id(stack->task->user_space);
	struct cached_call *cached =
		&judge->calls[hash_u64(address + space_id) >> (64 - CALL_CACHE_BITS)];

	if (cached->address != address || cached->space_id != space_id)
		*cached = (struct cached_call){ .address = address,
						.space_id = space_id,
						.kind = read_call(judge, stack, address) };
	return cached->kind;
}

/*
 * Where the C library keeps frame pointers and the program does not, the chain can jump from the
 * program straight to the library's outermost routine. It has a root, but has lost all the rest.
 */
static bool skips_the_program(struct stack_judge *judge, const struct judged_stack *stack,
			      size_t at)
{
	const uint32_t *frames = user_part(stack).frames;

	if (judge->facts->arch != ARCH_X86_64 || !follows_frame_pointers(judge, stack))
		return false;
	/* A named _start comes before the routine that matters. */
	while (at && frame_roles_of(&judge->roles, frames[at - 1]) & ROLE_ROOT)
		at--;

	unsigned roles = frame_roles_of(&judge->roles, frames[at]);
	return at && roles & ROLE_IN_LIBC && roles & (ROLE_BOOTSTRAP | ROLE_NAMELESS) &&
	       !(frame_roles_of(&judge->roles, frames[at - 1]) & ROLE_IN_LIBC) &&
	       call_at(judge, stack, at) == ROOT_CALL_TO_RUNTIME;
}

static bool is_root_by_code(struct stack_judge *judge, const struct judged_stack *stack, size_t at,
			    unsigned roles)
{
	/* simpleperf embeds names so that no binary need be opened. */
	if (!at || (judge->facts->by_simpleperf && !(roles & ROLE_NAMELESS)))
		return false;

	enum root_call call = call_at(judge, stack, at);
	return call == ROOT_CALL_UNKNOWN ?
		       roots_seems_libc_start(&judge->roles, user_part(stack), at) :
		       call != ROOT_CALL_NONE;
}

static bool reaches_root(struct stack_judge *judge, const struct judged_stack *stack,
			 struct root_candidates *candidates)
{
	if (roots_find_named(&judge->roles, user_part(stack), candidates))
		return !skips_the_program(judge, stack, candidates->at[candidates->count - 1]);
	for (size_t i = 0; i < candidates->count; i++)
		if (is_root_by_code(judge, stack, candidates->at[i], candidates->roles[i]))
			return !skips_the_program(judge, stack, candidates->at[i]);
	return false;
}

static bool lacks_user_stack(struct stack_judge *judge, const struct judged_stack *stack)
{
	const struct chain *chain = stack->chain;
	struct frame_span all = { .frames = stack->frames, .depth = chain->addresses.count };

	if (roots_in_exec_or_exit(&judge->roles, all, chain->kernel_depth))
		return true;
	/* Inside execve the registers are still the old program's, whose maps are gone. */
	return chain->kernel_depth && user_part(stack).depth == 1 && stack->task->epoch &&
	       !regions_find(judge->regions, stack->task->user_space, user_address(stack, 0))
			->image;
}

/* A stray frame pointer can make up a caller, but not the address at which the thread ran. */
static bool lacks_map(struct stack_judge *judge, const struct judged_stack *stack)
{
	struct frame_span user = user_part(stack);

	return user.depth && (int64_t)user_address(stack, 0) > 0 &&
	       frame_roles_of(&judge->roles, user.frames[0]) & ROLE_UNMAPPED;
}

/* An event need not state the limit, and a sysctl may have raised it to some round number. */
static bool is_depth_limit(const struct event *event, size_t depth)
{
	if (event->max_stack)
		return depth == event->max_stack;
	return depth >= DEFAULT_MAX_STACK &&
	       (!(depth & (depth + 1)) || !(depth & (depth - 1)) || depth % 100 == 0);
}

static bool hit_depth_limit(const struct judged_stack *stack)
{
	const struct raw_sample *sample = stack->sample;

	return is_depth_limit(sample->event, sample->deferred_chain.count ?
						     user_part(stack).depth :
						     stack->chain->addresses.count);
}

static struct stack_end judge_unwound(struct stack_judge *judge, const struct judged_stack *stack)
{
	struct frame_span user = user_part(stack);
	unsigned outermost =
		user.depth ? frame_roles_of(&judge->roles, user.frames[user.depth - 1]) : 0;
	struct root_candidates candidates;

	if (outermost & ROLE_STACK_SWITCH)
		return cut(TRUNCATION_NOT_COPIED);
	if (stack->unwound == TRUNCATION_NONE)
		return inferred(TRUNCATION_NONE);
	if (lacks_user_stack(judge, stack))
		return cut(TRUNCATION_EXEC_OR_EXIT);
	if (lacks_map(judge, stack))
		return cut(TRUNCATION_NO_MAP);
	if (stack->unwound == TRUNCATION_COPY_TOO_SMALL && !stack->sample->stack_size)
		return cut(TRUNCATION_NOT_COPIED);
	if (stack->unwound != TRUNCATION_NO_CFI)
		return cut(stack->unwound);
	/* musl and Go's scheduler have no unwind data that marks their roots. */
	if (!(outermost & ROLE_MAIN) && reaches_root(judge, stack, &candidates))
		return inferred(TRUNCATION_NONE);
	return cut(outermost & ROLE_IN_JIT ? TRUNCATION_IN_JIT : TRUNCATION_NO_CFI);
}

/* The flag is also set when a copy of the stack takes the place of the chain. */
static bool leaves_out_user_callers(const struct event *event)
{
	return event->excludes_user_chain && !(event->sample_type & PERF_SAMPLE_STACK_USER);
}

static struct stack_end judge_kernel_only(struct stack_judge *judge,
					  const struct judged_stack *stack)
{
	bool is_process = stack->task->user_space || stack->sample->pid == KERNEL_PID;
	enum truncation truncation =
		roots_judge_kernel(&judge->roles, kernel_part(stack), !is_process);

	if (truncation && hit_depth_limit(stack))
		return cut(TRUNCATION_DEPTH_LIMIT);
	if (truncation && is_process && leaves_out_user_callers(stack->sample->event))
		return inferred(TRUNCATION_KERNEL_ONLY);
	return inferred(truncation);
}

/* Whether the outermost frame might be a root that only a missing binary could show. */
static bool may_hide_root(struct stack_judge *judge, const struct judged_stack *stack,
			  const struct root_candidates *candidates)
{
	return candidates->count > 1 && candidates->roles[0] & ROLE_NAMELESS &&
	       regions_find_code(judge->regions, stack->task->user_space,
				 user_address(stack, candidates->at[0]))
			       ->kind == CODE_MISSING_BINARY;
}

/* A CPU keeps 16 or 32 calls. After an overflow, returns leave it with fewer and no root. */
static struct stack_end judge_branches(struct stack_judge *judge, const struct judged_stack *stack,
				       const struct root_candidates *candidates)
{
	size_t calls = stack->sample->call_branches.count * sizeof(uint64_t) / BRANCH_ENTRY_SIZE;

	if (calls == 16 || calls == 32)
		return cut(TRUNCATION_LBR_OVERFLOW);
	return inferred(may_hide_root(judge, stack, candidates) ? TRUNCATION_MISSING_BINARY :
								  TRUNCATION_LBR_OVERFLOW);
}

static bool ends_in_stray_frames(struct stack_judge *judge, const struct judged_stack *stack)
{
	struct frame_span user = user_part(stack);

	return stack->task->user_space &&
	       frame_roles_of(&judge->roles, user.frames[user.depth - 1]) & ROLE_UNMAPPED;
}

static struct stack_end judge_frame_pointers(struct stack_judge *judge,
					     const struct judged_stack *stack,
					     const struct root_candidates *candidates)
{
	if (leaves_out_user_callers(stack->sample->event))
		return inferred(TRUNCATION_KERNEL_ONLY);
	/* A stray frame pointer can lead in a circle, which also runs up to the limit. */
	if (hit_depth_limit(stack) && !ends_in_stray_frames(judge, stack))
		return cut(TRUNCATION_DEPTH_LIMIT);
	if (!stack->task->user_space)
		return inferred(TRUNCATION_UNKNOWN);
	if (candidates->count && candidates->roles[0] & ROLE_IN_JIT)
		return inferred(TRUNCATION_IN_JIT);
	return inferred(may_hide_root(judge, stack, candidates) ? TRUNCATION_MISSING_BINARY :
								  TRUNCATION_NO_FRAME_POINTER);
}

static bool has_call_graph(const struct raw_sample *sample)
{
	return sample->event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER) ||
	       sample->chain.count || sample->call_branches.count;
}

struct stack_end stack_judge_end(struct stack_judge *judge, const struct judged_stack *stack)
{
	const struct raw_sample *sample = stack->sample;
	struct root_candidates candidates;

	if (!has_call_graph(sample))
		return inferred(TRUNCATION_UNKNOWN);
	if (stack->unwound != TRUNCATION_UNKNOWN)
		return judge_unwound(judge, stack);
	if (!user_part(stack).depth)
		return judge_kernel_only(judge, stack);
	if (reaches_root(judge, stack, &candidates))
		return inferred(TRUNCATION_NONE);
	if (lacks_user_stack(judge, stack))
		return inferred(TRUNCATION_EXEC_OR_EXIT);
	if (lacks_map(judge, stack))
		return inferred(TRUNCATION_NO_MAP);
	if (sample->event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
		return judge_branches(judge, stack, &candidates);
	if (judge->is_unwound_on_device)
		return inferred(TRUNCATION_ON_DEVICE);
	return judge_frame_pointers(judge, stack, &candidates);
}
