/*
 * Each thread has frames that it is believed to be in: those last seen, less those that a later
 * sample showed to be gone. A cut stack borrows from them, up to the first fork.
 */
#include "base/array.h"
#include "base/map.h"
#include "symbolize/unwind/forks.h"

enum {
	MIN_OVERLAP = 3,
	/* Past these, all beliefs are dropped, which only leaves stacks cut. */
	MAX_THREADS = 1 << 16,
	MAX_KEPT_FRAMES = 1 << 20,
	/* No stack is lengthened beyond this. */
	MAX_STITCHED_DEPTH = 1 << 16,
};

struct belief {
	ARRAY(struct unwound_frame) frames; /* root first, so stack pointers fall */
	enum truncation truncation;
};

struct stitcher {
	struct map thread_index; /* to an index + 1 */
	ARRAY(struct belief) beliefs;
	size_t kept_frames;
	ARRAY(struct unwound_frame) result;
	struct forks *forks;
};

struct stitcher *stitcher_create(void)
{
	struct stitcher *stitcher = mem_zeroed(1, sizeof(*stitcher));

	stitcher->forks = forks_create();
	return stitcher;
}

static void drop_beliefs(struct stitcher *stitcher)
{
	array_for_each (belief, &stitcher->beliefs)
		array_free(&belief->frames);
	array_free(&stitcher->beliefs);
	map_deinit(&stitcher->thread_index);
	stitcher->kept_frames = 0;
}

void stitcher_destroy(struct stitcher *stitcher)
{
	if (!stitcher)
		return;
	drop_beliefs(stitcher);
	array_free(&stitcher->result);
	forks_destroy(stitcher->forks);
	free(stitcher);
}

static struct belief *belief_of(struct stitcher *stitcher, uint64_t thread)
{
	if (stitcher->beliefs.count > MAX_THREADS || stitcher->kept_frames > MAX_KEPT_FRAMES)
		drop_beliefs(stitcher);

	uint64_t *index = map_at(&stitcher->thread_index, thread);
	if (!*index)
		*index = stitcher->beliefs.count + 1;
	array_extend(&stitcher->beliefs, *index);
	return &stitcher->beliefs.items[*index - 1];
}

static bool is_same_frame(const struct unwound_frame *a, const struct unwound_frame *b)
{
	return a->runtime_addr == b->runtime_addr && a->stack_pointer == b->stack_pointer;
}

/* How many believed frames lie above the stack's outermost one. */
static size_t count_above(const struct belief *belief, const struct unwound_stack *stack)
{
	uint64_t outermost_sp = stack->frames[stack->depth - 1].stack_pointer;
	size_t count = belief->frames.count;

	while (count && belief->frames.items[count - 1].stack_pointer <= outermost_sp)
		count--;
	return count;
}

static bool overlaps(const struct belief *belief, size_t above, const struct unwound_stack *stack)
{
	if (stack->depth < MIN_OVERLAP || belief->frames.count - above < MIN_OVERLAP)
		return false;
	for (size_t i = 0; i < MIN_OVERLAP; i++)
		if (!is_same_frame(&belief->frames.items[above + i],
				   &stack->frames[stack->depth - 1 - i]))
			return false;
	return true;
}

/* Puts the stack in place of all but the first `kept` frames. */
static void believe(struct stitcher *stitcher, struct belief *belief, size_t kept,
		    const struct unwound_stack *stack)
{
	stitcher->kept_frames -= belief->frames.capacity;
	array_reserve(&belief->frames, kept + stack->depth);
	stitcher->kept_frames += belief->frames.capacity;

	belief->frames.count = kept;
	for (size_t i = stack->depth; i > 0; i--)
		belief->frames.items[belief->frames.count++] = stack->frames[i - 1];
	if (!kept)
		belief->truncation = stack->truncation;
}

/* The believed frames end with the stack's own. */
static void lengthen(struct stitcher *stitcher, uint64_t thread, const struct belief *belief,
		     struct unwound_stack *stack)
{
	const struct unwound_frame *frames = belief->frames.items;
	size_t count = belief->frames.count, root = count - stack->depth;

	while (root && !forks_cast_doubt(stitcher->forks, thread, &frames[root], &frames[root - 1]))
		root--;
	array_reserve(&stitcher->result, count - root);
	for (size_t i = 0; i < count - root; i++)
		stitcher->result.items[i] = frames[count - 1 - i];
	stack->frames = stitcher->result.items;
	stack->depth = count - root;
	if (!root)
		stack->truncation = belief->truncation;
}

void stitcher_complete(struct stitcher *stitcher, uint64_t thread, struct unwound_stack *stack)
{
	if (!stack->depth)
		return;
	forks_note(stitcher->forks, thread, stack);

	struct belief *belief = belief_of(stitcher, thread);
	if (stack->truncation != TRUNCATION_COPY_TOO_SMALL) {
		believe(stitcher, belief, 0, stack);
		return;
	}
	size_t above = count_above(belief, stack);
	if (overlaps(belief, above, stack) && above + stack->depth <= MAX_STITCHED_DEPTH) {
		believe(stitcher, belief, above, stack);
		lengthen(stitcher, thread, belief, stack);
	} else if (above >= MIN_OVERLAP && belief->truncation == TRUNCATION_NONE) {
		/* The way to the root may yet serve a shallower sample. */
		belief->frames.count = above;
	} else {
		believe(stitcher, belief, 0, stack);
	}
}
