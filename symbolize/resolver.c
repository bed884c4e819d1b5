#include "symbolize/resolver.h"

#include <stdio.h>

#include "symbolize/android.h"
#include "symbolize/chain.h"
#include "symbolize/frame_cache.h"
#include "symbolize/page_cache.h"
#include "symbolize/skid.h"
#include "symbolize/user_stack.h"

enum { THREAD_CACHE_SIZE = 256 };

struct resolver {
	struct symbolizer *symbolizer;
	struct processes *processes;
	const struct recording_facts *facts;
	struct resolver_options options;
	uint64_t call_address_mask;
	uint32_t truncated_mark;
	uint32_t unmapped_frames[2]; /* in user space, and in the kernel */

	struct chain chain;
	ARRAY(uint32_t) frames;
	ARRAY(uint64_t) addresses;

	struct frame_cache frame_cache;
	struct user_stack user_stack;
	struct sampled_thread threads[THREAD_CACHE_SIZE];
	struct regions regions;
	struct page_cache pages;
};

/* The part of a chain that lies in one address space. */
struct chain_part {
	const uint64_t *addresses;
	size_t count;
	bool in_kernel;
	bool has_return_addresses;
	const struct raw_sample *sample;
	const struct sampled_thread *thread;
};

struct resolver *resolver_create(struct symbolizer *symbolizer, struct processes *processes,
				 struct resolver_options options)
{
	struct resolver *resolver = mem_zeroed(1, sizeof(*resolver));
	struct frame_table *frames = symbolizer->frames;
	enum arch arch = symbolizer->header->facts.arch;

	resolver->symbolizer = resolver->regions.symbolizer = symbolizer;
	resolver->processes = processes;
	resolver->facts = &symbolizer->header->facts;
	resolver->options = options;
	/* A return into Thumb code has bit 0 set. */
	resolver->call_address_mask = arch == ARCH_ARM || arch == ARCH_ARM64 ? ~1ULL : ~0ULL;
	resolver->truncated_mark = frame_table_mark(frames, FRAME_TRUNCATED_NAME);
	resolver->unmapped_frames[false] = frame_table_add(frames, (struct frame_key){ 0 });
	resolver->unmapped_frames[true] =
		frame_table_add(frames, (struct frame_key){ .flags = FRAME_KERNEL });
	for (size_t i = 0; i < THREAD_CACHE_SIZE; i++)
		resolver->threads[i].task.valid_from = UINT64_MAX;
	frame_cache_init(&resolver->frame_cache, symbolizer, options.counts);
	page_cache_init(&resolver->pages);
	user_stack_init(&resolver->user_stack, &resolver->regions, options.stitches);
	return resolver;
}

void resolver_destroy(struct resolver *resolver)
{
	if (!resolver)
		return;
	page_cache_deinit(&resolver->pages);
	user_stack_deinit(&resolver->user_stack);
	frame_cache_deinit(&resolver->frame_cache);
	array_free(&resolver->chain.addresses);
	array_free(&resolver->frames);
	array_free(&resolver->addresses);
	free(resolver);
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

static void look_up_thread(struct resolver *resolver, const struct raw_sample *sample,
			   struct sampled_thread *thread)
{
	struct task task =
		processes_find(resolver->processes, sample->pid, sample->tid, sample->version);

	if (!task.thread_name && resolver->facts->by_simpleperf)
		task.thread_name = task.process_name;
	*thread = (struct sampled_thread){ sample->pid,
					   sample->tid,
					   label_of(resolver, task.thread_name, sample->tid),
					   label_of(resolver, task.process_name, sample->pid),
					   { address_space_id(task.user_space),
					     address_space_id(task.kernel_space) },
					   task };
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

/* FRAME_NONE if no JIT has named the address. */
static uint32_t resolve_generated(struct resolver *resolver, const struct chain_part *part,
				  const struct region *region, uint64_t address)
{
	struct symbolizer *symbolizer = resolver->symbolizer;
	const struct recorded_binary *jitdump = part->thread->task.jitdump;
	struct location location = { 0 };

	if (jitdump) {
		location = locate_in_jitdump(symbolizer_image(symbolizer, jitdump), address,
					     part->sample->time);
	} else if (!region->image && resolver->facts->by_simpleperf) {
		/* simpleperf embeds a perf-PID.map and records no map for its code. */
		struct image *map = symbolizer_symbol_map(symbolizer, part->thread->pid);
		if (map->embedded)
			location = locate(map, &(struct mapping){ 0 }, address);
	}
	return location.symbol ? frame_cache_frame_of(&resolver->frame_cache, &location) :
				 FRAME_NONE;
}

/* For addresses with no map, and those whose meaning depends on more than the map. */
static uint32_t resolve_slowly(struct resolver *resolver, const struct chain_part *part,
			       const struct region *region, uint64_t address)
{
	const struct task *task = &part->thread->task;
	struct region other = *region;

	if (part->in_kernel && !task->kernel_space && !resolver->facts->by_simpleperf) {
		other.image = symbolizer_kernel_image(resolver->symbolizer);
		other.image_tag = other.image->binary->index + 1;
	} else if (!part->in_kernel) {
		uint32_t frame = resolve_generated(resolver, part, region, address);
		if (frame != FRAME_NONE)
			return frame;
		if (!region->image && resolver->chain.kernel_depth)
			other = *regions_find(&resolver->regions, task->space_before_exec, address);
	}
	return other.image ? frame_cache_resolve(&resolver->frame_cache, &other, address) :
			     resolver->unmapped_frames[part->in_kernel];
}

static bool needs_slow_path(const struct chain_part *part, const struct region *region)
{
	return !region->image ||
	       (part->thread->task.jitdump && region->image->binary->kind == BINARY_ANONYMOUS);
}

/* After a miss in the page cache. */
__attribute__((noinline)) static uint32_t
resolve_address(struct resolver *resolver, const struct chain_part *part, uint64_t address)
{
	const struct task *task = &part->thread->task;
	const struct region *region =
		regions_find(&resolver->regions,
			     part->in_kernel ? task->kernel_space : task->user_space, address);
	uint32_t space_id = part->thread->space_ids[part->in_kernel];
	uint32_t frame;

	if (needs_slow_path(part, region))
		return resolve_slowly(resolver, part, region, address);
	/* Inlined calls and lines change every few bytes. */
	if (resolver->symbolizer->needs_debug_info ||
	    !page_cache_translate(&resolver->pages, space_id, region, address))
		return frame_cache_resolve(&resolver->frame_cache, region, address);
	if (page_cache_find(&resolver->pages, space_id, address, &frame) ||
	    frame_cache_find(&resolver->frame_cache, region, address, &frame))
		return frame;

	struct location location = locate(region->image, region->mapping, address);
	frame = frame_cache_frame_of(&resolver->frame_cache, &location);
	page_cache_fill(&resolver->pages, space_id, address,
			extent_of(&location, region->image, region->mapping, address), frame);
	if (!page_cache_find(&resolver->pages, space_id, address, &(uint32_t){ 0 }))
		frame_cache_insert(&resolver->frame_cache, region, address, frame);
	return frame;
}

/* Return addresses, and how to turn one into an address inside its call instruction. */
struct callers {
	const uint64_t *addresses;
	size_t count;
	uint64_t mask;
	uint64_t step_back;
};

static inline uint64_t call_address(const struct callers *callers, size_t i)
{
	return (callers->addresses[i] & callers->mask) - callers->step_back;
}

/*
 * Resolves addresses from position `i` until the page cache misses, and returns that position. This
 * is the hot loop: as a function of its own with no calls, it runs in registers.
 */
__attribute__((noinline)) static size_t resolve_cached(const struct page_cache *pages,
						       uint32_t space_id,
						       const struct callers *callers, size_t i,
						       uint32_t *restrict out)
{
	while (i < callers->count &&
	       page_cache_find(pages, space_id, call_address(callers, i), &out[i]))
		i++;
	return i;
}

/* Stores a resolution in `out` for each address, and returns the OR of those not cached by page. */
static uint32_t resolve_part(struct resolver *resolver, const struct chain_part *part,
			     uint32_t *out)
{
	const uint32_t space_id = part->thread->space_ids[part->in_kernel];
	const struct callers callers = { part->addresses, part->count,
					 part->has_return_addresses ? resolver->call_address_mask :
								      ~0ULL,
					 part->has_return_addresses };
	uint32_t all_bits = 0;

	if (!page_cache_find(&resolver->pages, space_id, part->addresses[0], &out[0]))
		all_bits = out[0] = resolve_address(resolver, part, part->addresses[0]);
	for (size_t i = 1;
	     (i = resolve_cached(&resolver->pages, space_id, &callers, i, out)) < callers.count;
	     i++) {
		out[i] = resolve_address(resolver, part, call_address(&callers, i));
		all_bits |= out[i];
	}
	return all_bits;
}

/* Replaces each list of inlined calls by its frames, from the root end so as to work in place. */
static void expand_lists(struct resolver *resolver)
{
	const uint32_t *lists = resolver->frame_cache.expansions.items;
	size_t count = resolver->frames.count;
	size_t depth = 0;

	array_for_each (resolution, &resolver->frames)
		depth += *resolution & RESOLUTION_IS_LIST ?
				 lists[*resolution & ~RESOLUTION_IS_LIST] :
				 1;
	array_reserve(&resolver->frames, depth + 1);
	array_reserve(&resolver->addresses, depth + 1);
	resolver->frames.count = depth;

	while (count--) {
		uint32_t single = resolver->frames.items[count];
		const uint32_t *list =
			single & RESOLUTION_IS_LIST ? &lists[single & ~RESOLUTION_IS_LIST] : NULL;

		for (size_t i = list ? list[0] : 1; i; i--) {
			resolver->frames.items[--depth] = list ? list[i] : single;
			if (resolver->options.keeps_addresses)
				resolver->addresses.items[depth] = resolver->addresses.items[count];
		}
	}
}

static void resolve_chain(struct resolver *resolver, const struct raw_sample *sample,
			  const struct sampled_thread *thread)
{
	const struct chain *chain = &resolver->chain;
	size_t depth = chain->addresses.count;
	uint32_t all_bits = 0;

	array_reserve(&resolver->frames, depth + 1);
	resolver->frames.count = depth;
	for (size_t start = 0; start < depth;) {
		bool in_kernel = start < chain->kernel_depth;
		struct chain_part part = {
			.addresses = chain->addresses.items + start,
			.count = (in_kernel ? chain->kernel_depth : depth) - start,
			.in_kernel = in_kernel,
			.has_return_addresses = in_kernel ? chain->kernel_has_return_addresses :
							    chain->user_has_return_addresses,
			.sample = sample,
			.thread = thread,
		};
		all_bits |= resolve_part(resolver, &part, resolver->frames.items + start);
		start += part.count;
	}
	if (resolver->options.keeps_addresses) {
		array_reserve(&resolver->addresses, depth + 1);
		memcpy(resolver->addresses.items, chain->addresses.items, depth * sizeof(uint64_t));
	}
	if (all_bits & RESOLUTION_IS_LIST)
		expand_lists(resolver);
}

static void start_at_sampled_address(struct resolver *resolver, const struct raw_sample *sample,
				     const struct sampled_thread *thread)
{
	struct chain_part part = { .addresses = &sample->ip,
				   .count = 1,
				   .in_kernel = sample->cpu_mode == PERF_RECORD_MISC_KERNEL,
				   .sample = sample,
				   .thread = thread };
	uint32_t resolution;
	const uint32_t *exact = &resolution;
	size_t count = 1;

	if (resolve_part(resolver, &part, &resolution) & RESOLUTION_IS_LIST) {
		exact = &resolver->frame_cache.expansions.items[resolution & ~RESOLUTION_IS_LIST];
		count = *exact++;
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

struct resolved_stack resolver_stack(struct resolver *resolver, const struct raw_sample *sample,
				     const struct sampled_thread *thread)
{
	struct symbolizer *symbolizer = resolver->symbolizer;
	enum truncation truncation = TRUNCATION_NONE;

	chain_read(&resolver->chain, sample, resolver->facts);
	if (sample->registers.count)
		truncation = user_stack_complete(&resolver->user_stack, &resolver->chain, sample,
						 &thread->task);
	resolve_chain(resolver, sample, thread);
	if (resolver->chain.has_skid)
		start_at_sampled_address(resolver, sample, thread);

	uint32_t *frames = resolver->frames.items;
	uint64_t *addresses = resolver->options.keeps_addresses ? resolver->addresses.items : NULL;
	size_t depth = resolver->frames.count;

	if (symbolizer->has_java)
		depth = android_edit_stack(symbolizer->frames,
					   symbolizer->options->shows_art_frames, frames, addresses,
					   depth);
	if (truncation) {
		if (addresses)
			addresses[depth] = 0;
		frames[depth++] = resolver->truncated_mark;
	}
	return (struct resolved_stack){ frames, addresses, depth, truncation };
}
