/*
 * By the time a frame is seen under a second caller, a stack may have got the wrong one. So two
 * signs that come earlier count as well: the same address under several callers at any depth, and
 * several callers of whatever function fills the same stretch of the stack.
 */
#include "symbolize/unwind/forks.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"

enum { SIGHTINGS = 1 << 20, SITES = 1 << 18, MARKS = 1 << 24 };

enum key_kind { KEY_FRAME, KEY_STRETCH, KEY_SITE, KEY_CROWDED_SITE };

/* The caller under which a frame or a stretch was last seen. A newer one may take its slot. */
struct sighting {
	uint32_t tag;
	uint32_t caller;
};

/* The same for an address, at whatever depth. */
struct site {
	uint32_t tag;
	uint32_t callers[2]; /* equal until a second one is seen */
	bool recurs;
	uint64_t last_stack;
};

struct forks {
	uint64_t stacks_noted;
	struct sighting sightings[SIGHTINGS];
	struct site sites[SITES];
	uint8_t marks[MARKS / 8]; /* a bit for each key that has forked, never cleared */
};

struct forks *forks_create(void)
{
	return mem_zeroed(1, sizeof(struct forks));
}

void forks_destroy(struct forks *forks)
{
	free(forks);
}

static uint64_t key_of(enum key_kind kind, uint64_t thread, uint64_t first, uint64_t second)
{
	return hash_u64(hash_u64(hash_u64(hash_u64(thread) ^ kind) ^ first) ^ second);
}

static uint32_t tag_of(uint64_t key)
{
	return key >> 32;
}

/* All that a call is filed under. */
struct keys {
	uint64_t frame;
	uint64_t stretch;
	uint64_t site;	       /* marked at its second caller */
	uint64_t crowded_site; /* and at its third */
};

static struct keys keys_of(uint64_t thread, const struct unwound_frame *frame,
			   const struct unwound_frame *caller)
{
	return (struct keys){
		.frame = key_of(KEY_FRAME, thread, frame->runtime_addr, frame->stack_pointer),
		.stretch = key_of(KEY_STRETCH, thread, frame->stack_pointer, caller->stack_pointer),
		.site = key_of(KEY_SITE, thread, frame->runtime_addr, 0),
		.crowded_site = key_of(KEY_CROWDED_SITE, thread, frame->runtime_addr, 0),
	};
}

static void mark(struct forks *forks, uint64_t key)
{
	forks->marks[key % MARKS / 8] |= 1 << key % 8;
}

static bool is_marked(const struct forks *forks, uint64_t key)
{
	return forks->marks[key % MARKS / 8] >> key % 8 & 1;
}

static void note_sighting(struct forks *forks, uint64_t key, uint32_t caller)
{
	struct sighting *last = &forks->sightings[key % SIGHTINGS];

	if (last->tag == tag_of(key) && last->caller != caller)
		mark(forks, key);
	*last = (struct sighting){ tag_of(key), caller };
}

static void note_site(struct forks *forks, const struct keys *keys, uint32_t caller)
{
	struct site *site = &forks->sites[keys->site % SITES];

	if (site->tag != tag_of(keys->site))
		*site = (struct site){ .tag = tag_of(keys->site), .callers = { caller, caller } };
	site->recurs |= site->last_stack == forks->stacks_noted;
	site->last_stack = forks->stacks_noted;
	if (caller == site->callers[0] || caller == site->callers[1])
		return;
	mark(forks, site->callers[0] == site->callers[1] ? keys->site : keys->crowded_site);
	site->callers[1] = caller;
}

void forks_note(struct forks *forks, uint64_t thread, const struct unwound_stack *stack)
{
	forks->stacks_noted++;
	for (size_t i = 1; i < stack->depth; i++) {
		const struct unwound_frame *caller = &stack->frames[i];
		struct keys keys = keys_of(thread, &stack->frames[i - 1], caller);
		uint64_t address = hash_u64(caller->runtime_addr);
		uint32_t placed_caller = tag_of(hash_u64(address ^ caller->stack_pointer));

		note_sighting(forks, keys.frame, placed_caller);
		note_sighting(forks, keys.stretch, placed_caller);
		note_site(forks, &keys, tag_of(address));
	}
}

bool forks_cast_doubt(const struct forks *forks, uint64_t thread, const struct unwound_frame *frame,
		      const struct unwound_frame *caller)
{
	struct keys keys = keys_of(thread, frame, caller);
	const struct site *site = &forks->sites[keys.site % SITES];
	/* The plainest recursion has two callers: the way in, and the way round. */
	bool recurs = site->tag == tag_of(keys.site) && site->recurs;

	return is_marked(forks, keys.frame) || is_marked(forks, keys.stretch) ||
	       is_marked(forks, keys.crowded_site) || (is_marked(forks, keys.site) && !recurs);
}
