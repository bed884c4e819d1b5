/* The rule cache, and the fast loop, which takes a common frame with one probe and two loads. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "symbolize/unwind/step.h"
#include "symbolize/unwind/table.h"

enum { CACHE_BITS = 15 };

/* The stack copy is not in the CPU cache and each load depends on the last, so prefetch it. */
enum { CACHE_LINE = 64, PREFETCH_DISTANCE = 1024 };

struct cached_rule {
	const struct unwind_table *table;
	uint64_t key;
	struct fast_rule fast;
	const struct unwind_rule *rule;
};

struct unwinder {
	struct cached_rule cache[1 << CACHE_BITS];
	struct unwound_frame frames[MAX_UNWIND_DEPTH];
	const struct unwind_rule *rules[MAX_UNWIND_DEPTH];
};

/* For code that has been followed in vain. */
static const struct unwind_rule no_rule;

struct unwinder *unwinder_create(void)
{
	return mem_zeroed(1, sizeof(struct unwinder));
}

void unwinder_destroy(struct unwinder *unwinder)
{
	free(unwinder);
}

static void fill(struct cached_rule *slot, struct unwind_table *table, uint64_t key)
{
	slot->table = table;
	slot->key = key;
	slot->rule = unwind_table_rule(table, key >> 1, key & 1);
	slot->fast = rule_reduce(slot->rule, unwind_table_abi(table));
}

static inline struct cached_rule *rule_at(struct unwinder *unwinder, const struct code_range *range,
					  uint64_t runtime_addr, bool was_interrupted)
{
	uint64_t key = (runtime_addr - range->bias) << 1 | was_interrupted;
	uint64_t hash = (key ^ (uintptr_t)range->table) * UINT64_C(0x9e3779b97f4a7c15);
	struct cached_rule *slot = &unwinder->cache[hash >> (64 - CACHE_BITS)];

	if (__builtin_expect(slot->key != key || slot->table != range->table, false))
		fill(slot, range->table, key);
	return slot;
}

static inline void prefetch_to(struct stack_walk *walk, uint64_t offset)
{
	size_t next = walk->prefetched, end = MIN(offset, walk->stack.size);

	for (; next < end; next += CACHE_LINE)
		__builtin_prefetch(walk->stack.bytes + next, 0, 0);
	walk->prefetched = next;
}

/* False, and nothing changes, unless there is a table for the address. */
static bool enter_table(struct stack_walk *walk, uint64_t runtime_addr)
{
	const struct code_range *range = walk_range_at(walk, runtime_addr);

	if (range->kind != CODE_IN_TABLE)
		return false;
	walk->range = *range;
	return true;
}

/*
 * Adds frames while their rules have the fast form. Returns the last frame's rule, with which
 * walk_step continues, or NULL when the walk has ended.
 */
static const struct unwind_rule *take_fast_steps(struct unwinder *unwinder, struct stack_walk *walk)
{
	struct stack_copy stack = walk->stack;
	size_t depth = walk->depth;
	uint64_t runtime_addr = walk->frames[depth - 1].runtime_addr;
	uint64_t sp = walk->frames[depth - 1].stack_pointer, fp = walk->fp;
	bool was_interrupted = walk->was_interrupted, is_cut = false;
	const unsigned word_size = walk->abi->word_size;
	const struct cached_rule *cached;

	for (;; was_interrupted = false) {
		prefetch_to(walk, sp - stack.start + PREFETCH_DISTANCE);
		cached = rule_at(unwinder, &walk->range, runtime_addr, was_interrupted);
		struct fast_rule fast = cached->fast;
		uint64_t cfa =
			(fast.cfa_base == FAST_FROM_FP ? fp : sp) + (uint64_t)fast.cfa_offset;
		uint64_t fp_at = cfa + (uint64_t)fast.fp_slot, return_addr, caller_fp = fp;

		if (fast.cfa_base == FAST_NONE || cfa <= sp || cfa > walk->abi->word_mask ||
		    depth == MAX_UNWIND_DEPTH)
			break;
		is_cut = !stack_copy_read_sized(&stack, cfa + (uint64_t)fast.return_addr_slot,
						word_size, &return_addr);
		if (is_cut || (fast.fp_slot && fp_at >= sp &&
			       !stack_copy_read_sized(&stack, fp_at, word_size, &caller_fp)))
			break;
		runtime_addr = (return_addr & walk->code_mask) - 1;
		if ((runtime_addr < walk->range.start || runtime_addr >= walk->range.end) &&
		    (runtime_addr == UINT64_MAX || !enter_table(walk, runtime_addr)))
			break;

		sp = cfa;
		fp = caller_fp;
		unwinder->rules[depth - 1] = cached->rule;
		unwinder->frames[depth++] = (struct unwound_frame){ runtime_addr, sp };
	}
	walk->depth = depth;
	walk->fp = fp;
	walk->was_interrupted = was_interrupted;
	if (!is_cut)
		return cached->rule;
	walk->stack.missed = stack.missed;
	walk->truncation = walk_cause_of_miss(walk);
	return NULL;
}

/* The cache keeps the followed rule in place of none, so that the table is asked only once. */
static const struct unwind_rule *or_followed(struct unwinder *unwinder,
					     const struct stack_walk *walk,
					     const struct unwind_rule *rule)
{
	if (rule->kind != RULE_UNKNOWN)
		return rule;

	struct cached_rule *slot =
		rule_at(unwinder, &walk->range, walk->frames[walk->depth - 1].runtime_addr,
			walk->was_interrupted);
	if (slot->rule != &no_rule) {
		slot->rule = unwind_table_followed_rule(walk->range.table, slot->key >> 1,
							slot->key & 1);
		if (slot->rule->kind == RULE_UNKNOWN)
			slot->rule = &no_rule;
	}
	return slot->rule;
}

static bool advance(struct unwinder *unwinder, struct stack_walk *walk)
{
	if (walk->range.kind != CODE_IN_TABLE)
		return walk_step(walk, NULL);
	if (walk->came_by_frame_pointer) {
		uint64_t runtime_addr = walk->frames[walk->depth - 1].runtime_addr;
		return walk_step(
			walk,
			or_followed(unwinder, walk,
				    rule_at(unwinder, &walk->range, runtime_addr, false)->rule));
	}
	const struct unwind_rule *rule = take_fast_steps(unwinder, walk);
	return rule && walk_step(walk, or_followed(unwinder, walk, rule));
}

/* Initializes only what is read before it is written: a walk is too large to clear per sample. */
static bool begin(struct stack_walk *walk, const struct user_state *state, code_locator *locate,
		  void *context)
{
	const struct abi *abi = sampled_abi(state);

	if (!abi)
		return false;
	walk->state = state;
	walk->abi = abi;
	walk->stack = (struct stack_copy){
		.abi = abi, .bytes = state->stack, .size = state->stack_size, .swap = state->swap
	};
	sampled_register(state, abi, abi->sp, &walk->stack.start);
	walk->code_mask = abi->arch == ARCH_ARM64 && state->pac_mask ?
				  ~state->pac_mask & UINT64_MAX >> 8 : /* the top byte is a tag */
				  abi->code_mask;
	walk->locate = locate;
	walk->context = context;
	walk->ranges_seen = 0;
	walk->prefetched = 0;
	walk->fp = 0;
	sampled_register(state, abi, abi->fp, &walk->fp);
	walk->was_interrupted = true;
	walk->came_by_frame_pointer = false;
	walk->registers_depth = 0;
	return true;
}

struct unwound_stack unwinder_walk(struct unwinder *unwinder, const struct user_state *state,
				   code_locator *locate, void *context)
{
	struct stack_walk walk;
	uint64_t pc;

	if (!begin(&walk, state, locate, context) ||
	    !sampled_register(state, walk.abi, walk.abi->pc, &pc))
		return (struct unwound_stack){ unwinder->frames, 0,
					       state->abi ? TRUNCATION_NO_CFI : TRUNCATION_NONE };
	walk.frames = unwinder->frames;
	walk.rules = unwinder->rules;
	walk.frames[0] = (struct unwound_frame){ pc, walk.stack.start };
	walk.depth = 1;
	walk.truncation = TRUNCATION_NO_CFI;
	walk.range = *walk_range_at(&walk, pc);
	while (walk.stack.start && advance(unwinder, &walk))
		;
	return (struct unwound_stack){ walk.frames, walk.depth, walk.truncation };
}

bool unwinder_caller_in_link_register(struct unwinder *unwinder, const struct user_state *state,
				      uint64_t leaf_addr, code_locator *locate, void *context,
				      uint64_t *return_addr)
{
	struct stack_walk walk;
	uint64_t lr;

	if (!begin(&walk, state, locate, context) || walk.abi->arch != ARCH_ARM64 ||
	    !sampled_register(state, walk.abi, walk.abi->lr, &lr) || !enter_table(&walk, leaf_addr))
		return false;

	const struct unwind_rule *rule = rule_at(unwinder, &walk.range, leaf_addr, true)->rule;
	if (rule->kind != RULE_CALL || rule->is_followed ||
	    rule->return_addr.kind != LOCATION_REGISTER || rule->return_addr.base != walk.abi->lr)
		return false;
	*return_addr = walk_strip(&walk, lr);
	return *return_addr != 0;
}
