/*
 * Waiting until a frame is seen under a second caller is too late: a stack may already have been
 * stitched wrongly. So two earlier signs also count. One is the same address under several callers,
 * at any depth. The other is the same extent of stack memory under several callers, whichever
 * function filled it.
 */
#include "symbolize/unwind/caller_history.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"

enum { LAST_CALLERS = 1 << 20, SITES = 1 << 18, MARKS = 1 << 24 };

enum key_kind { KEY_FRAME, KEY_EXTENT, KEY_SITE, KEY_THIRD_CALLER };

/* The last caller of a frame or of a stack extent. A newer entry may take its slot. */
struct last_caller {
	uint32_t tag;
	uint32_t caller;
};

/* The callers of one address, at any depth. */
struct call_site {
	uint32_t tag;
	uint32_t callers[2]; /* equal until a second one is seen */
	bool recurs;
	uint64_t last_stack;
};

struct caller_history {
	uint64_t stacks_noted;
	struct last_caller last_callers[LAST_CALLERS];
	struct call_site sites[SITES];
	uint8_t marks[MARKS / 8]; /* a bit for each ambiguous key, never cleared */
};

struct caller_history *caller_history_create(void)
{
	return mem_zeroed(1, sizeof(struct caller_history));
}

void caller_history_destroy(struct caller_history *history)
{
	free(history);
}

static uint64_t key_of(enum key_kind kind, uint64_t thread, uint64_t first, uint64_t second)
{
	return hash_u64(hash_u64(hash_u64(hash_u64(thread) ^ kind) ^ first) ^ second);
}

static uint32_t tag_of(uint64_t key)
{
	return key >> 32;
}

/* The keys under which one call is remembered. */
struct call_keys {
	uint64_t frame;
	uint64_t extent;
	uint64_t site;	       /* marked at its second caller */
	uint64_t third_caller; /* marked at the site's third caller */
};

static struct call_keys keys_of(uint64_t thread, const struct unwound_frame *frame,
				const struct unwound_frame *caller)
{
	return (struct call_keys){
		.frame = key_of(KEY_FRAME, thread, frame->runtime_addr, frame->stack_pointer),
		.extent = key_of(KEY_EXTENT, thread, frame->stack_pointer, caller->stack_pointer),
		.site = key_of(KEY_SITE, thread, frame->runtime_addr, 0),
		.third_caller = key_of(KEY_THIRD_CALLER, thread, frame->runtime_addr, 0),
	};
}

static void mark(struct caller_history *history, uint64_t key)
{
	history->marks[key % MARKS / 8] |= 1 << key % 8;
}

static bool is_marked(const struct caller_history *history, uint64_t key)
{
	return history->marks[key % MARKS / 8] >> key % 8 & 1;
}

static void note_caller(struct caller_history *history, uint64_t key, uint32_t caller)
{
	struct last_caller *last = &history->last_callers[key % LAST_CALLERS];

	if (last->tag == tag_of(key) && last->caller != caller)
		mark(history, key);
	*last = (struct last_caller){ tag_of(key), caller };
}

static void note_site(struct caller_history *history, const struct call_keys *keys, uint32_t caller)
{
	struct call_site *site = &history->sites[keys->site % SITES];

	if (site->tag != tag_of(keys->site))
		*site = (struct call_site){ .tag = tag_of(keys->site),
					    .callers = { caller, caller } };
	site->recurs |= site->last_stack == history->stacks_noted;
	site->last_stack = history->stacks_noted;
	if (caller == site->callers[0] || caller == site->callers[1])
		return;
	mark(history, site->callers[0] == site->callers[1] ? keys->site : keys->third_caller);
	site->callers[1] = caller;
}

void caller_history_note(struct caller_history *history, uint64_t thread,
			 const struct unwound_stack *stack)
{
	history->stacks_noted++;
	for (size_t i = 1; i < stack->depth; i++) {
		const struct unwound_frame *caller = &stack->frames[i];
		struct call_keys keys = keys_of(thread, &stack->frames[i - 1], caller);
		uint64_t address = hash_u64(caller->runtime_addr);
		uint32_t caller_frame = tag_of(hash_u64(address ^ caller->stack_pointer));

		note_caller(history, keys.frame, caller_frame);
		note_caller(history, keys.extent, caller_frame);
		note_site(history, &keys, tag_of(address));
	}
}

bool caller_history_is_ambiguous(const struct caller_history *history, uint64_t thread,
				 const struct unwound_frame *frame,
				 const struct unwound_frame *caller)
{
	struct call_keys keys = keys_of(thread, frame, caller);
	const struct call_site *site = &history->sites[keys.site % SITES];
	/* A simple recursion has two callers, the outside one and itself, and is not ambiguous. */
	bool recurs = site->tag == tag_of(keys.site) && site->recurs;

	return is_marked(history, keys.frame) || is_marked(history, keys.extent) ||
	       is_marked(history, keys.third_caller) || (is_marked(history, keys.site) && !recurs);
}
