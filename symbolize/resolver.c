#include "symbolize/resolver.h"

#include <stdio.h>

#include "symbolize/address_lookup.h"
#include "symbolize/android.h"
#include "symbolize/last_callers.h"
#include "symbolize/skid.h"
#include "symbolize/stack_end.h"
#include "symbolize/user_stack.h"

enum { THREAD_CACHE_SIZE = 256, CACHE_LINE = 64, PREFETCHED_CALLERS = 4, PREFETCHED_STACK = 1024 };

/* In place of the OR of a chain's resolutions, none of which has all bits set. */
#define MET_MARKER UINT32_MAX

struct resolver {
	struct symbolizer *symbolizer;
	struct processes *processes;
	const struct recording_facts *facts;
	struct resolver_options options;
	uint64_t call_address_mask;
	uint32_t truncated_mark;

	uint64_t resolved_samples;
	uint64_t unmapped_samples;

	struct chain chain;
	ARRAY(uint32_t) frames;
	ARRAY(uint64_t) addresses;
	ARRAY(uint32_t) functions; /* the frames without inlined calls, if there are any */
	struct resolved_stack stack;

	struct user_stack user_stack;
	struct sampled_thread threads[THREAD_CACHE_SIZE];
	struct address_lookup lookup;
	struct last_callers last_callers;
	bool has_met_list; /* of inlined calls */
	struct stack_judge judge;
};

struct resolver *resolver_create(struct symbolizer *symbolizer, struct processes *processes,
				 struct resolver_options options)
{
	struct resolver *resolver = mem_zeroed(1, sizeof(*resolver));
	struct frame_table *frames = symbolizer->frames;
	enum arch arch = symbolizer->header->facts.arch;

	resolver->symbolizer = symbolizer;
	resolver->processes = processes;
	resolver->facts = &symbolizer->header->facts;
	resolver->options = options;
	/* ART's frames are hidden, so in Java the leaf that is shown may be a caller. */
	resolver->options.skips_callers &= !symbolizer->has_java;
	/* A return into Thumb code has bit 0 set. */
	resolver->call_address_mask = arch == ARCH_ARM || arch == ARCH_ARM64 ? ~1ULL : ~0ULL;
	resolver->truncated_mark = frame_table_mark(frames, FRAME_TRUNCATED_NAME);
	for (size_t i = 0; i < THREAD_CACHE_SIZE; i++)
		resolver->threads[i].task.valid_from = UINT64_MAX;
	resolver->lookup.roles = &resolver->judge.roles;
	resolver->lookup.index.tables = options.tables ? options.tables : code_tables_create();
	address_lookup_init(&resolver->lookup, symbolizer, processes, options.counts);
	stack_judge_init(&resolver->judge, &resolver->lookup.regions);
	user_stack_init(&resolver->user_stack, &resolver->lookup.regions,
			&resolver->lookup.generated, options.stitches);
	return resolver;
}

void resolver_destroy(struct resolver *resolver)
{
	if (!resolver)
		return;
	if (resolver->options.counts) {
		resolver->symbolizer->resolved_samples += resolver->resolved_samples;
		resolver->symbolizer->unmapped_samples += resolver->unmapped_samples;
	}
	if (!resolver->options.tables)
		code_tables_destroy(resolver->lookup.index.tables);
	stack_judge_deinit(&resolver->judge);
	array_free(&resolver->functions);
	user_stack_deinit(&resolver->user_stack);
	address_lookup_deinit(&resolver->lookup);
	chain_deinit(&resolver->chain);
	array_free(&resolver->frames);
	array_free(&resolver->addresses);
	free(resolver);
}

struct stack_sites resolver_stack_sites(struct resolver *resolver, const struct raw_sample *sample,
					const struct sampled_thread *thread)
{
	struct stack_sites sites = { .regions = &resolver->lookup.regions,
				     .generated = &resolver->lookup.generated,
				     .sample = sample,
				     .task = thread->task,
				     .call_address_mask = resolver->call_address_mask };

	stack_sites_read_chain(&sites, &resolver->chain);
	return sites;
}

bool resolver_stitches(const struct resolver *resolver)
{
	return resolver->options.stitches;
}

/* A thread or process whose name was not recorded gets the name that perf gives it. */
static uint32_t label_of(struct resolver *resolver, const char *name, int32_t id)
{
	char numbered[16];

	if (!name) {
		snprintf(numbered, sizeof(numbered), ":%d", id);
		name = id ? numbered : "swapper";
	}
	return frame_table_label(resolver->symbolizer->frames, name);
}

__attribute__((noinline)) static void look_up_thread(struct resolver *resolver,
						     const struct raw_sample *sample,
						     struct sampled_thread *thread)
{
	struct task task =
		processes_find(resolver->processes, sample->pid, sample->tid, sample->version);

	if (!task.thread_name && resolver->facts->by_simpleperf)
		task.thread_name = task.process_name;
	*thread = (struct sampled_thread){
		.pid = sample->pid,
		.tid = sample->tid,
		.thread_label = label_of(resolver, task.thread_name, sample->tid),
		.process_label = label_of(resolver, task.process_name, sample->pid),
		.space_ids = { address_space_id(task.user_space),
			       address_space_id(task.kernel_space) },
		.task = task,
	};
	if (generated_code_exists(&resolver->lookup.generated, sample->pid, &task))
		thread->space_ids[false] |= SPACE_HAS_GENERATED_CODE;
}

const struct sampled_thread *resolver_thread(struct resolver *resolver,
					     const struct raw_sample *sample)
{
	struct sampled_thread *thread =
		&resolver->threads[(uint32_t)sample->tid % THREAD_CACHE_SIZE];

	if (thread->tid != sample->tid || thread->pid != sample->pid ||
	    sample->version < thread->task.valid_from || sample->version > thread->task.valid_to)
		look_up_thread(resolver, sample, thread);
	return thread;
}

void resolver_prefetch(struct resolver *resolver, const struct raw_sample *sample)
{
	const struct sampled_thread *thread =
		&resolver->threads[(uint32_t)sample->tid % THREAD_CACHE_SIZE];

	code_index_prefetch(&resolver->lookup.index, thread->space_ids[(int64_t)sample->ip < 0],
			    sample->ip);
	if (resolver->options.skips_callers)
		return;
	/* The chain starts with a marker and the sampled address. Callers further out are hot. */
	if (sample->chain.count >= 2 + PREFETCHED_CALLERS && !sample->swap)
#pragma GCC unroll 4
		for (size_t i = 2; i < 2 + PREFETCHED_CALLERS; i++)
			code_index_prefetch_near(&resolver->lookup.index,
						 words_at(sample->chain, i, false));
	for (size_t at = 0; at < MIN(sample->stack_size, (size_t)PREFETCHED_STACK);
	     at += CACHE_LINE)
		prefetch_once(sample->stack + at);
}

/* Stores a resolution in `out` for each address, and returns the OR of those that were missed. */
__attribute__((always_inline)) static inline uint32_t
resolve_part(struct resolver *resolver, const struct raw_sample *sample,
	     const struct sampled_thread *thread, struct chain_part part, uint32_t *out)
{
	uint32_t all_bits = 0;

	for (size_t at = 0; at < part.count && (at = code_index_find(&resolver->lookup.index, part,
								     at, out)) < part.count;
	     at++) {
		if (part.may_have_marker && (int64_t)part.addresses[at] < 0)
			return MET_MARKER;

		struct missed_address miss = { .address = chain_part_address(&part, at),
					       .space_id = part.space_id,
					       .in_kernel = part.in_kernel,
					       .may_be_in_execve = resolver->chain.kernel_depth,
					       .sample = sample,
					       .task = &thread->task };
		out[at] = address_lookup_resolve(&resolver->lookup, &miss);
		all_bits |= out[at];
	}
	return all_bits;
}

static inline struct chain_part part_of_chain(const struct resolver *resolver,
					      const struct sampled_thread *thread, bool in_kernel)
{
	const struct chain *chain = &resolver->chain;
	bool has_return_addresses =
		in_kernel ? chain->kernel_has_return_addresses : chain->user_has_return_addresses;

	return (struct chain_part){
		.addresses = chain->addresses.items + (in_kernel ? 0 : chain->kernel_depth),
		.count = in_kernel ? chain->kernel_depth :
				     chain->addresses.count - chain->kernel_depth,
		.space_id = thread->space_ids[in_kernel],
		.in_kernel = in_kernel,
		.mask = has_return_addresses ? resolver->call_address_mask : ~0ULL,
		.step_back = has_return_addresses,
	};
}

static inline uint32_t *reserve_frames(struct resolver *resolver)
{
	resolver->frames.count = resolver->chain.addresses.count;
	return array_reserve(&resolver->frames, resolver->frames.count + 1);
}

/*
 * For the most common chain, which is read where it lies in the record. No window holds a marker,
 * so one that comes later shows as a miss. As resolve_part, or MET_MARKER.
 */
__attribute__((always_inline)) static inline uint32_t
resolve_borrowed(struct resolver *resolver, const struct raw_sample *sample,
		 const struct sampled_thread *thread)
{
	const struct chain_part whole = part_of_chain(resolver, thread, false);
	uint32_t *frames = reserve_frames(resolver);
	/* A jitdump's names change over time. */
	bool reuses = whole.count >= LAST_CALLERS_WORTH_IT && !thread->task.jitdump;
	size_t shared =
		reuses ? last_callers_reuse(&resolver->last_callers, sample->pid, &whole, frames) :
			 0;
	struct chain_part inner = whole;

	inner.count -= shared;
	inner.may_have_marker = true;

	uint32_t all_bits = resolve_part(resolver, sample, thread, inner, frames);
	if (!reuses || all_bits == MET_MARKER)
		return all_bits;
	last_callers_keep(&resolver->last_callers, &whole, frames, shared);
	resolver->has_met_list |= all_bits & RESOLUTION_IS_LIST;
	for (size_t i = inner.count; resolver->has_met_list && i < whole.count; i++)
		all_bits |= frames[i];
	return all_bits;
}

/* Replaces each list of inlined calls by its frames, from the root end so as to work in place. */
__attribute__((noinline)) static void expand_lists(struct resolver *resolver)
{
	const uint32_t *lists = resolver->lookup.frame_cache.expansions.items;
	size_t count = resolver->frames.count;
	size_t depth = 0;

	array_for_each (resolution, &resolver->frames)
		depth += *resolution & RESOLUTION_IS_LIST ?
				 lists[*resolution & ~RESOLUTION_IS_LIST] :
				 1;
	array_reserve(&resolver->functions, count);
	array_reserve(&resolver->frames, depth + 1);
	array_reserve(&resolver->addresses, depth + 1);
	resolver->frames.count = depth;

	while (count--) {
		uint32_t single = resolver->frames.items[count];
		const uint32_t *list =
			single & RESOLUTION_IS_LIST ? &lists[single & ~RESOLUTION_IS_LIST] : NULL;

		resolver->functions.items[count] = list ? list[list[0]] : single;
		for (size_t i = list ? list[0] : 1; i; i--) {
			resolver->frames.items[--depth] = list ? list[i] : single;
			if (resolver->options.keeps_addresses)
				resolver->addresses.items[depth] = resolver->addresses.items[count];
		}
	}
}

/* For any chain. `unwound` tells how unwinding ended, if there was any. As resolve_part. */
__attribute__((noinline)) static uint32_t resolve_copied(struct resolver *resolver,
							 const struct raw_sample *sample,
							 const struct sampled_thread *thread,
							 enum truncation *unwound)
{
	chain_read(&resolver->chain, sample, resolver->facts);
	if (sample->registers.count)
		*unwound = user_stack_complete(&resolver->user_stack, &resolver->chain, sample,
					       &thread->task);

	uint32_t *frames = reserve_frames(resolver);
	uint32_t all_bits = resolve_part(resolver, sample, thread,
					 part_of_chain(resolver, thread, true), frames);

	return all_bits |
	       resolve_part(resolver, sample, thread, part_of_chain(resolver, thread, false),
			    frames + resolver->chain.kernel_depth);
}

/* As resolve_part. */
static inline uint32_t resolve_sampled_address(struct resolver *resolver,
					       const struct raw_sample *sample,
					       const struct sampled_thread *thread, uint32_t *out)
{
	bool in_kernel = sample->cpu_mode == PERF_RECORD_MISC_KERNEL;

	return resolve_part(resolver, sample, thread,
			    (struct chain_part){ .addresses = &sample->ip,
						 .count = 1,
						 .space_id = thread->space_ids[in_kernel],
						 .in_kernel = in_kernel },
			    out);
}

/* Follows the resolving of a chain. Returns a frame for each address: its outermost function. */
static inline const uint32_t *expand_resolutions(struct resolver *resolver, uint32_t all_bits)
{
	size_t depth = resolver->frames.count;

	if (resolver->options.keeps_addresses)
		memcpy(array_reserve(&resolver->addresses, depth + 1),
		       resolver->chain.addresses.items, depth * sizeof(uint64_t));
	resolver->stack.has_inlined = all_bits & RESOLUTION_IS_LIST;
	if (!resolver->stack.has_inlined)
		return resolver->frames.items;
	expand_lists(resolver);
	return resolver->functions.items;
}

__attribute__((noinline)) static void start_at_sampled_address(struct resolver *resolver,
							       const struct raw_sample *sample,
							       const struct sampled_thread *thread)
{
	uint32_t resolution;
	const uint32_t *exact = &resolution;
	size_t count = 1;

	if (resolve_sampled_address(resolver, sample, thread, &resolution) & RESOLUTION_IS_LIST) {
		exact = &resolver->lookup.frame_cache.expansions
				 .items[resolution & ~RESOLUTION_IS_LIST];
		count = *exact++;
		resolver->stack.has_inlined = true;
	}

	size_t dropped = skid_frames_to_drop(resolver->symbolizer->frames, exact[count - 1],
					     resolver->frames.items, resolver->frames.count);
	size_t kept = resolver->frames.count - dropped;

	resolver->frames.count = count + kept;
	array_reserve(&resolver->frames, count + kept + 1);
	memmove(resolver->frames.items + count, resolver->frames.items + dropped,
		kept * sizeof(uint32_t));
	memcpy(resolver->frames.items, exact, count * sizeof(uint32_t));
	if (!resolver->options.keeps_addresses)
		return;
	array_reserve(&resolver->addresses, count + kept + 1);
	memmove(resolver->addresses.items + count, resolver->addresses.items + dropped,
		kept * sizeof(uint64_t));
	for (size_t i = 0; i < count; i++)
		resolver->addresses.items[i] = sample->ip;
}

static inline const struct resolved_stack *
finish_stack(struct resolver *resolver, const struct raw_sample *sample, struct stack_end end)
{
	struct symbolizer *symbolizer = resolver->symbolizer;
	uint32_t *frames = resolver->frames.items;
	uint64_t *addresses = resolver->options.keeps_addresses ? resolver->addresses.items : NULL;
	size_t depth = resolver->frames.count;

	resolver->resolved_samples++;
	if (frames[0] == resolver->lookup.unmapped_frames[false])
		resolver->unmapped_samples += raw_sample_is_in_user_code(sample);
	if (symbolizer->has_java)
		depth = android_edit_stack(symbolizer->frames,
					   symbolizer->options->shows_art_frames, frames, addresses,
					   depth);
	if (end.is_cut) {
		if (addresses)
			addresses[depth] = 0;
		frames[depth++] = resolver->truncated_mark;
	}
	resolver->stack.frames = frames;
	resolver->stack.addresses = addresses;
	resolver->stack.depth = depth;
	resolver->stack.truncation = end.truncation;
	return &resolver->stack;
}

__attribute__((noinline)) static const struct resolved_stack *
resolve_whole(struct resolver *resolver, const struct raw_sample *sample,
	      const struct sampled_thread *thread)
{
	struct chain *chain = &resolver->chain;
	struct stack_end end = { .truncation = TRUNCATION_NONE };
	enum truncation unwound = TRUNCATION_UNKNOWN;
	uint32_t all_bits = chain_borrow(chain, sample, resolver->facts) ?
				    resolve_borrowed(resolver, sample, thread) :
				    MET_MARKER;

	if (all_bits == MET_MARKER)
		all_bits = resolve_copied(resolver, sample, thread, &unwound);

	const uint32_t *functions = expand_resolutions(resolver, all_bits);
	if (unwound != TRUNCATION_UNKNOWN ||
	    !stack_judge_sees_root(&resolver->judge, functions, chain->addresses.count))
		end = stack_judge_end(&resolver->judge,
				      &(struct judged_stack){ .sample = sample,
							      .task = &thread->task,
							      .chain = chain,
							      .frames = functions,
							      .unwound = unwound });
	if (chain->has_skid)
		start_at_sampled_address(resolver, sample, thread);
	return finish_stack(resolver, sample, end);
}

__attribute__((noinline)) static const struct resolved_stack *
resolve_leaf(struct resolver *resolver, const struct raw_sample *sample,
	     const struct sampled_thread *thread)
{
	expand_resolutions(resolver, resolve_sampled_address(resolver, sample, thread,
							     reserve_frames(resolver)));
	return finish_stack(resolver, sample,
			    (struct stack_end){ .truncation = TRUNCATION_UNKNOWN });
}

const struct resolved_stack *resolver_stack(struct resolver *resolver,
					    const struct raw_sample *sample,
					    const struct sampled_thread *thread)
{
	if (resolver->options.skips_callers && chain_borrow_leaf(&resolver->chain, sample))
		return resolve_leaf(resolver, sample, thread);
	return resolve_whole(resolver, sample, thread);
}

const struct chain *resolver_chain(const struct resolver *resolver)
{
	return &resolver->chain;
}
