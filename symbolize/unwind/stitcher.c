/*
 * Keeps the presumed stack of each thread: the frames last seen, less those that a later sample
 * showed to have returned. A cut stack borrows callers from it, up to the first frame whose caller
 * is ambiguous.
 */
#include "base/array.h"
#include "base/map.h"
#include "symbolize/unwind/caller_history.h"

enum {
	MIN_OVERLAP = 3,
	/* Past these limits all kept stacks are dropped, which at worst leaves stacks cut. */
	MAX_THREADS = 1 << 16,
	MAX_KEPT_FRAMES = 1 << 20,
	/* No stack is lengthened beyond this. */
	MAX_STITCHED_DEPTH = 1 << 16,
};

struct thread_stack {
	ARRAY(struct unwound_frame) frames; /* root first, so stack pointers fall */
	enum truncation truncation;
};

struct stitcher {
	struct map thread_index; /* to an index + 1 */
	ARRAY(struct thread_stack) stacks;
	size_t kept_frames;
	ARRAY(struct unwound_frame) result;
	struct caller_history *history;
};

struct stitcher *stitcher_create(void)
{
	struct stitcher *stitcher = mem_zeroed(1, sizeof(*stitcher));

	stitcher->history = caller_history_create();
	return stitcher;
}

static void drop_stacks(struct stitcher *stitcher)
{
	array_for_each (known, &stitcher->stacks)
		array_free(&known->frames);
	array_free(&stitcher->stacks);
	map_deinit(&stitcher->thread_index);
	stitcher->kept_frames = 0;
}

void stitcher_destroy(struct stitcher *stitcher)
{
	if (!stitcher)
		return;
	drop_stacks(stitcher);
	array_free(&stitcher->result);
	caller_history_destroy(stitcher->history);
	free(stitcher);
}

static struct thread_stack *stack_of_thread(struct stitcher *stitcher, uint64_t thread)
{
	if (stitcher->stacks.count > MAX_THREADS || stitcher->kept_frames > MAX_KEPT_FRAMES)
		drop_stacks(stitcher);

	uint64_t *index = map_at(&stitcher->thread_index, thread);
	if (!*index)
		*index = stitcher->stacks.count + 1;
	array_extend(&stitcher->stacks, *index);
	return &stitcher->stacks.items[*index - 1];
}

static bool is_same_frame(const struct unwound_frame *a, const struct unwound_frame *b)
{
	return a->runtime_addr == b->runtime_addr && a->stack_pointer == b->stack_pointer;
}

/* How many kept frames lie above the stack's outermost one. */
static size_t count_above(const struct thread_stack *known, const struct unwound_stack *stack)
{
	uint64_t outermost_sp = stack->frames[stack->depth - 1].stack_pointer;
	size_t count = known->frames.count;

	while (count && known->frames.items[count - 1].stack_pointer <= outermost_sp)
		count--;
	return count;
}

static bool overlaps(const struct thread_stack *known, size_t above,
		     const struct unwound_stack *stack)
{
	if (stack->depth < MIN_OVERLAP || known->frames.count - above < MIN_OVERLAP)
		return false;
	for (size_t i = 0; i < MIN_OVERLAP; i++)
		if (!is_same_frame(&known->frames.items[above + i],
				   &stack->frames[stack->depth - 1 - i]))
			return false;
	return true;
}

/* Puts the stack in place of all but the first `kept` frames. */
static void remember(struct stitcher *stitcher, struct thread_stack *known, size_t kept,
		     const struct unwound_stack *stack)
{
	stitcher->kept_frames -= known->frames.capacity;
	array_reserve(&known->frames, kept + stack->depth);
	stitcher->kept_frames += known->frames.capacity;

	known->frames.count = kept;
	for (size_t i = stack->depth; i > 0; i--)
		known->frames.items[known->frames.count++] = stack->frames[i - 1];
	if (!kept)
		known->truncation = stack->truncation;
}

/* Expects the kept frames to end with the stack's own. */
static void lengthen(struct stitcher *stitcher, uint64_t thread, const struct thread_stack *known,
		     struct unwound_stack *stack)
{
	const struct unwound_frame *frames = known->frames.items;
	size_t count = known->frames.count, root = count - stack->depth;

	while (root && !caller_history_is_ambiguous(stitcher->history, thread, &frames[root],
						    &frames[root - 1]))
		root--;
	array_reserve(&stitcher->result, count - root);
	for (size_t i = 0; i < count - root; i++)
		stitcher->result.items[i] = frames[count - 1 - i];
	stack->frames = stitcher->result.items;
	stack->depth = count - root;
	if (!root)
		stack->truncation = known->truncation;
}

void stitcher_complete(struct stitcher *stitcher, uint64_t thread, struct unwound_stack *stack)
{
	if (!stack->depth)
		return;
	caller_history_note(stitcher->history, thread, stack);

	struct thread_stack *known = stack_of_thread(stitcher, thread);
	if (stack->truncation != TRUNCATION_COPY_TOO_SMALL) {
		remember(stitcher, known, 0, stack);
		return;
	}
	size_t above = count_above(known, stack);
	if (overlaps(known, above, stack) && above + stack->depth <= MAX_STITCHED_DEPTH) {
		remember(stitcher, known, above, stack);
		lengthen(stitcher, thread, known, stack);
	} else if (above >= MIN_OVERLAP && known->truncation == TRUNCATION_NONE) {
		/* Keep the outer frames, which may still complete a shallower sample. */
		known->frames.count = above;
	} else {
		remember(stitcher, known, 0, stack);
	}
}
