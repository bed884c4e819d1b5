#include "query/selection.h"

enum { LONGEST_CYCLE = 8 };

const char *const state_names[] = { [WAIT_UNKNOWN] = "unknown",
				    [WAIT_SLEEPING] = "sleeping",
				    [WAIT_UNINTERRUPTIBLE] = "uninterruptible",
				    [WAIT_RUNNABLE] = "runnable",
				    [WAIT_STATE_COUNT] = "running",
				    NULL };

bool selection_looks_at_threads(const struct selection *selection)
{
	return selection->pids.count || selection->tids.count || selection->cpus.count ||
	       selection->thread || selection->excluded_thread || selection->thread_of ||
	       selection->process;
}

bool selection_looks_at_stacks(const struct selection *selection)
{
	return selection->focus || selection->ignore || selection->hide || selection->only ||
	       selection->root || selection->folds_recursion;
}

bool selection_takes_everything(const struct selection *selection)
{
	return !selection_looks_at_threads(selection) && !selection->focus && !selection->ignore &&
	       !selection->root && !selection->states;
}

void selector_init(struct selector *selector, const struct selection *selection,
		   struct frame_table *frames)
{
	*selector = (struct selector){
		.selection = selection,
		.frames = frames,
		.looks_at_threads = selection_looks_at_threads(selection),
		.looks_at_stacks = selection_looks_at_stacks(selection),
		.thread = { selection->thread, frames },
		.process = { selection->process, frames },
		.focus = { selection->focus, frames },
		.ignore = { selection->ignore, frames },
		.root = { selection->root, frames },
		.hide = { selection->hide, frames },
		.only = { selection->only, frames },
		.excluded_thread = { selection->excluded_thread, frames },
	};
}

void selector_deinit(struct selector *selector)
{
	matcher_deinit(&selector->thread);
	matcher_deinit(&selector->process);
	matcher_deinit(&selector->focus);
	matcher_deinit(&selector->ignore);
	matcher_deinit(&selector->hide);
	matcher_deinit(&selector->only);
	matcher_deinit(&selector->excluded_thread);
	matcher_deinit(&selector->root);
	array_free(&selector->kept_frames);
	array_free(&selector->kept_addresses);
}

static bool admits(const id_ranges *ranges, int32_t id)
{
	array_for_each (range, ranges)
		if (range->first <= id && id <= range->last)
			return true;
	return !ranges->count;
}

bool selector_wants_thread(struct selector *selector, const struct sample *sample)
{
	const struct selection *selection = selector->selection;

	return admits(&selection->pids, sample->pid) && admits(&selection->tids, sample->tid) &&
	       admits(&selection->cpus, sample->cpu) &&
	       (!selection->thread || matcher_test(&selector->thread, sample->thread)) &&
	       !matcher_test(&selector->excluded_thread, sample->thread) &&
	       (!selection->process || matcher_test(&selector->process, sample->process));
}

static bool holds(struct matcher *matcher, const struct sample *sample)
{
	return matcher_innermost(matcher, sample->frames, sample->depth) < sample->depth;
}

/* How many frames at the end merely repeat those before them. */
static size_t repeated_cycle(const struct frame_table *table, const uint32_t *frames, size_t depth)
{
	for (size_t length = 1; length <= LONGEST_CYCLE && 2 * length <= depth; length++) {
		size_t same = 0;

		while (same < length &&
		       frame_table_get(table, frames[depth - 1 - same])->function_id ==
			       frame_table_get(table, frames[depth - 1 - same - length])
				       ->function_id)
			same++;
		if (same == length)
			return length;
	}
	return 0;
}

/* A cut stack keeps its mark, if anything else of it is kept. */
static bool passes_only(struct selector *selector, const struct sample *sample, size_t at,
			size_t kept)
{
	if (!selector->only.pattern || matcher_test(&selector->only, sample->frames[at]))
		return true;
	return kept && sample->truncation && at + 1 == sample->depth &&
	       frame_table_get(selector->frames, sample->frames[at])->key.flags & FRAME_MARK;
}

static void remove_frames(struct selector *selector, struct sample *sample)
{
	array_reserve(&selector->kept_frames, sample->depth);
	array_reserve(&selector->kept_addresses, sample->depth);

	uint32_t *frames = selector->kept_frames.items;
	uint64_t *addresses = selector->kept_addresses.items;
	size_t depth = 0;
	for (size_t i = 0; i < sample->depth; i++) {
		frames[depth] = sample->frames[i];
		addresses[depth] = sample->addresses ? sample->addresses[i] : 0;
		depth += !matcher_test(&selector->hide, sample->frames[i]) &&
			 passes_only(selector, sample, i, depth);
		if (selector->selection->folds_recursion)
			depth -= repeated_cycle(selector->frames, frames, depth);
	}
	if (!depth) {
		addresses[0] = 0;
		frames[depth++] = frame_table_mark(selector->frames, "[hidden]");
	}
	sample->frames = frames;
	sample->depth = depth;
	if (sample->addresses)
		sample->addresses = addresses;
}

bool selector_edit_stack(struct selector *selector, struct sample *sample)
{
	const struct selection *selection = selector->selection;

	if ((selection->focus && !holds(&selector->focus, sample)) ||
	    (selection->ignore && holds(&selector->ignore, sample)))
		return false;
	if (selection->root) {
		size_t root = matcher_outermost(&selector->root, sample->frames, sample->depth);
		if (root == sample->depth)
			return false;
		sample->depth = root + 1;
	}
	if (selection->hide || selection->only || selection->folds_recursion)
		remove_frames(selector, sample);
	return true;
}
