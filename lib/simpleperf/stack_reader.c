#include "lib/simpleperf/stack_reader.h"

#include "base/hash.h"
#include "lib/simpleperf/frame_maker.h"
#include "lib/simpleperf/placement.h"
#include "symbolize/android.h"

enum { FRAME_CACHE_BITS = 17, SEGMENT_CACHE_BITS = 10, SEGMENT_GRANULE_BITS = 20 };

/* Processes that map a file alike have one tag for that map, and so share its frames. */
struct cached_segment {
	uint64_t start;
	uint64_t size; /* 0 in an unused entry */
	uint32_t space_id;
	int32_t pid; /* KERNEL_PID in the kernel */
	uint32_t tag;
};

struct cached_frame {
	uint64_t address;
	uint32_t tag; /* 0 in an unused entry */
	uint32_t frame;
};

struct stack_reader {
	struct frame_maker maker;
	struct resolver *resolver;

	struct cached_segment segments[1 << SEGMENT_CACHE_BITS];
	struct interner segment_keys; /* a tag is an id plus one */
	struct cached_frame *cache;
	struct interner frame_keys; /* their ids are the frames' */

	struct chain chain;
	ARRAY(uint32_t) stack;
	ARRAY(uint32_t) java_frames;
	ARRAY(uint64_t) java_ids;
};

struct stack_reader *stack_reader_create(struct symbolizer *symbolizer, struct resolver *resolver,
					 const struct source_settings *settings,
					 struct id_tables *tables)
{
	struct stack_reader *stacks = mem_zeroed(1, sizeof(*stacks));

	stacks->maker = (struct frame_maker){ .symbolizer = symbolizer,
					      .settings = settings,
					      .tables = tables };
	stacks->resolver = resolver;
	stacks->cache = mem_table(sizeof(*stacks->cache) << FRAME_CACHE_BITS);
	return stacks;
}

void stack_reader_destroy(struct stack_reader *stacks)
{
	if (!stacks)
		return;
	free(stacks->cache);
	interner_deinit(&stacks->segment_keys);
	interner_deinit(&stacks->frame_keys);
	frame_maker_deinit(&stacks->maker);
	chain_deinit(&stacks->chain);
	array_free(&stacks->stack);
	array_free(&stacks->java_frames);
	array_free(&stacks->java_ids);
	free(stacks);
}

static struct map_segment segment_at(const struct task *task, int32_t pid, uint64_t address)
{
	return address_space_find(pid == KERNEL_PID ? task->kernel_space : task->user_space,
				  address);
}

__attribute__((noinline)) static const struct cached_segment *
find_segment(struct stack_reader *stacks, const struct sampled_thread *thread, bool in_kernel,
	     uint64_t address)
{
	int32_t pid = in_kernel ? KERNEL_PID : thread->pid;
	uint32_t space_id = thread->space_ids[in_kernel];
	uint64_t hash = hash_u64(map_pair((uint32_t)pid, 0) + (address >> SEGMENT_GRANULE_BITS));
	struct cached_segment *cached = &stacks->segments[hash >> (64 - SEGMENT_CACHE_BITS)];

	if (address - cached->start < cached->size && cached->space_id == space_id &&
	    cached->pid == pid)
		return cached;

	struct map_segment segment = segment_at(&thread->task, pid, address);
	struct simpleperf_mapping mapping = simpleperf_mapping_of(&segment);
	/* In a gap, what an address means depends on the process's perf map. */
	uint64_t key[] = { mapping.start, mapping.end, mapping.pgoff,
			   segment.mapping ? (uintptr_t)segment.mapping->binary : 0,
			   segment.mapping ? 0 : (uint32_t)pid };
	*cached = (struct cached_segment){
		.start = segment.start,
		.size = segment.end - segment.start,
		.space_id = space_id,
		.pid = pid,
		.tag = interner_add(&stacks->segment_keys, key, sizeof(key)) + 1,
	};
	return cached;
}

__attribute__((noinline)) static uint32_t find_frame(struct stack_reader *stacks,
						     const struct task *task,
						     const struct cached_segment *cached,
						     struct stack_entry entry)
{
	uint64_t key[] = { entry.address, map_pair(cached->tag, entry.resolved) };
	uint32_t frame = interner_add(&stacks->frame_keys, key, sizeof(key));
	if (frame < stacks->maker.facts.count)
		return frame;

	struct map_segment segment = segment_at(task, cached->pid, entry.address);
	struct mapping of_symbols;
	if (!segment.mapping && cached->pid != KERNEL_PID &&
	    placement_map_of_symbols(stacks->maker.symbolizer, cached->pid, entry.address,
				     &of_symbols))
		segment = (struct map_segment){ .start = of_symbols.start,
						.end = of_symbols.end,
						.mapping = &of_symbols };
	frame_maker_add(&stacks->maker, &segment, entry);
	return frame;
}

/* *segment is that of the address before in this stack, or NULL. Mostly it holds this one too. */
__attribute__((always_inline)) static inline uint32_t
frame_of(struct stack_reader *stacks, const struct sampled_thread *thread, bool in_kernel,
	 struct stack_entry entry, const struct cached_segment **segment)
{
	if (!*segment || entry.address - (*segment)->start >= (*segment)->size ||
	    in_kernel != ((*segment)->pid == KERNEL_PID))
		*segment = find_segment(stacks, thread, in_kernel, entry.address);

	uint32_t tag = (*segment)->tag;
	uint64_t hash = (entry.address + map_pair(tag, 0)) * 0x9e3779b97f4a7c15;
	struct cached_frame *cached = &stacks->cache[hash >> (64 - FRAME_CACHE_BITS)];

	if (cached->address != entry.address || cached->tag != tag ||
	    (entry.resolved != FRAME_NONE &&
	     entry.resolved != stacks->maker.facts.items[cached->frame].entry.resolved))
		*cached = (struct cached_frame){
			.address = entry.address,
			.tag = tag,
			.frame = find_frame(stacks, &thread->task, *segment, entry),
		};
	return cached->frame;
}

/* simpleperf has unwound the stack and stepped its addresses back while it recorded. */
static void read_recorded_stack(struct stack_reader *stacks, const struct raw_sample *raw,
				const struct sampled_thread *thread)
{
	struct chain *chain = &stacks->chain;
	const struct cached_segment *segment = NULL;

	chain_read(chain, raw, &stacks->maker.symbolizer->header->facts);
	array_reserve(&stacks->stack, chain->addresses.count);
	stacks->stack.count = chain->addresses.count;
	for (size_t i = 0; i < chain->addresses.count; i++) {
		struct stack_entry entry = { .address = chain->addresses.items[i],
					     .resolved = FRAME_NONE };

		stacks->stack.items[i] =
			frame_of(stacks, thread, i < chain->kernel_depth, entry, &segment);
	}
}

/* Does for perf's sample what simpleperf would have done while recording. */
static void read_resolved_stack(struct stack_reader *stacks, const struct raw_sample *raw,
				const struct sampled_thread *thread)
{
	struct resolved_stack stack = *resolver_stack(stacks->resolver, raw, thread);
	const struct chain *chain = resolver_chain(stacks->resolver);
	const struct cached_segment *segment = NULL;
	bool callee_in_kernel = false;

	stacks->stack.count = 0;
	for (size_t i = 0; i < stack.depth; i++) {
		uint32_t flags = frame_table_get(stacks->maker.symbolizer->frames, stack.frames[i])
					 ->key.flags;
		bool in_kernel = flags & FRAME_KERNEL;
		bool is_return_address = i && in_kernel == callee_in_kernel &&
					 (in_kernel ? chain->kernel_has_return_addresses :
						      chain->user_has_return_addresses);
		struct stack_entry entry = { .address = stack.addresses[i] - is_return_address,
					     .resolved = stack.frames[i] };

		if (!(flags & FRAME_MARK))
			array_push(&stacks->stack,
				   frame_of(stacks, thread, in_kernel, entry, &segment));
		callee_in_kernel = in_kernel;
	}
}

/* The frames' own ids ride along in the place of addresses. */
static void edit_java_stack(struct stack_reader *stacks)
{
	size_t depth = stacks->stack.count;

	array_reserve(&stacks->java_frames, depth);
	array_reserve(&stacks->java_ids, depth);
	for (size_t i = 0; i < depth; i++) {
		stacks->java_ids.items[i] = stacks->stack.items[i];
		stacks->java_frames.items[i] =
			stacks->maker.facts.items[stacks->stack.items[i]].java_frame;
	}
	stacks->stack.count = android_edit_stack(
		stacks->maker.symbolizer->frames, stacks->maker.settings->options.shows_art_frames,
		stacks->java_frames.items, stacks->java_ids.items, depth);
	for (size_t i = 0; i < stacks->stack.count; i++)
		stacks->stack.items[i] = (uint32_t)stacks->java_ids.items[i];
}

static void drop_removed_frames(struct stack_reader *stacks)
{
	size_t kept = 0;

	array_for_each (frame, &stacks->stack)
		if (!stacks->maker.facts.items[*frame].is_removed)
			stacks->stack.items[kept++] = *frame;
	stacks->stack.count = kept;
}

bool stack_reader_read(struct stack_reader *stacks, const struct raw_sample *raw,
		       const struct sampled_thread *thread, struct simpleperf_sample *sample)
{
	if (stacks->maker.symbolizer->header->facts.by_simpleperf)
		read_recorded_stack(stacks, raw, thread);
	else
		read_resolved_stack(stacks, raw, thread);
	if (stacks->maker.symbolizer->has_java)
		edit_java_stack(stacks);
	if (stacks->maker.settings->options.removes_synthesized)
		drop_removed_frames(stacks);
	if (!stacks->stack.count)
		return false;

	sample->leaf = stacks->stack.items[0];
	sample->ip = stacks->maker.facts.items[sample->leaf].entry.address;
	sample->callers = id_tables_chain(stacks->maker.tables, stacks->stack.items + 1,
					  stacks->stack.count - 1);
	return true;
}
