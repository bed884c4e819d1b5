#include "reports/flame/stack_list.h"

#include "base/prefetch.h"
#include "base/workers.h"
#include "profile/stack_sort.h"

enum { STACKS_PER_TASK = 16384, PREFETCH_AHEAD = 8 };

struct listing {
	struct stack_list *list;
	const stack_rows *rows;
	size_t *next_sample; /* by stack id */
	_Atomic size_t nodes;
};

static uint32_t count_shared(const struct stack *a, const struct stack *b)
{
	uint32_t most = MIN((uint32_t)a->depth, (uint32_t)b->depth);
	uint32_t shared = 0;

	while (shared < most && stack_frame(a, shared) == stack_frame(b, shared))
		shared++;
	return shared;
}

static void compare_neighbours(void *context, size_t task)
{
	struct listing *listing = context;
	struct listed_stack *stacks = listing->list->stacks.items;
	size_t end = MIN((task + 1) * STACKS_PER_TASK, listing->rows->count);
	size_t nodes = 0;

	for (size_t i = task * STACKS_PER_TASK; i < end; i++) {
		const struct stack *stack = stacks[i].stack;

		if (i + PREFETCH_AHEAD < end) {
			prefetch(stacks[i + PREFETCH_AHEAD].stack);
			prefetch((const char *)stacks[i + PREFETCH_AHEAD].stack + 64);
		}
		stacks[i].shared = i ? count_shared(stacks[i - 1].stack, stack) : 0;
		stacks[i].kept = stack->depth;
		listing->next_sample[stack->id] = stacks[i].first_sample;
		nodes += stacks[i].kept - stacks[i].shared;
	}
	listing->nodes += nodes;
}

static void order_samples(const struct listing *listing, const struct sample_log *log)
{
	struct stack_list *list = listing->list;

	list->samples = mem_resize(NULL, list->sample_count, sizeof(*list->samples));
	array_for_each (block, &log->blocks) {
		const struct logged_sample *samples = (*block)->samples;

		for (size_t i = 0; i < (*block)->count; i++)
			list->samples[listing->next_sample[samples[i].stack]++] = &samples[i];
	}
}

/*
 * Keeps one stack whole for every `step` of weight, and of the others what they share with those.
 * A call is a run of stacks, so one that weighs `step` is surely kept, and whatever is kept has
 * all its weight. Returns how many frames each stack keeps.
 */
static uint32_t *choose_frames(const struct listing *listing, uint64_t step)
{
	const struct listed_stack *stacks = listing->list->stacks.items;
	size_t count = listing->rows->count;
	uint32_t *kept = mem_zeroed(count, sizeof(*kept));
	uint64_t passed = 0;

	for (size_t i = 0; i < count; i++) {
		passed = saturating_add(passed, listing->rows->items[i].cost.weight);
		if (passed >= step) {
			kept[i] = stacks[i].kept;
			passed = 0;
		} else if (i) {
			kept[i] = MIN(kept[i - 1], stacks[i].shared);
		}
	}
	for (size_t i = count - 1; i > 0; i--)
		kept[i - 1] = MAX(kept[i - 1], MIN(kept[i], stacks[i].shared));
	return kept;
}

/* Replaces the list's stacks if the result is within the limits. */
static bool try_pruning(const struct listing *listing, uint64_t step, struct stack_limits limits)
{
	struct stack_list *list = listing->list;
	AUTO_FREE uint32_t *kept = choose_frames(listing, step);
	typeof(list->stacks) pruned = { 0 };
	size_t nodes = 0;

	for (size_t i = 0; i < list->stacks.count; i++) {
		struct listed_stack next = list->stacks.items[i];

		next.kept = kept[i];
		next.shared = MIN(next.shared, next.kept);
		if (i && next.shared == kept[i - 1] && next.shared == next.kept &&
		    listed_stack_is_pruned(&next) && listed_stack_is_pruned(array_last(&pruned)))
			continue;
		nodes += next.kept - next.shared + listed_stack_is_pruned(&next);
		array_push(&pruned, next);
	}
	if ((pruned.count > limits.stacks || nodes > limits.nodes) && step < UINT64_MAX) {
		array_free(&pruned);
		return false;
	}
	array_free(&list->stacks);
	list->stacks = pruned;
	list->pruned_below = step;
	return true;
}

static void prune(const struct listing *listing, struct stack_limits limits)
{
	uint64_t whole = 0;

	array_for_each (row, listing->rows)
		whole = saturating_add(whole, row->cost.weight);

	uint64_t step = whole / listing->rows->count + 1;
	while (!try_pruning(listing, step, limits))
		step = saturating_add(step, step);
}

void stack_list_init(struct stack_list *list, struct sample_log *log, const uint32_t *ranks,
		     struct stack_limits limits, unsigned workers)
{
	stack_rows rows = log->rows;

	*list = (struct stack_list){ 0 };
	log->rows = (stack_rows){ 0 };
	stack_sort(&rows, ranks, NULL, workers);
	array_reserve(&list->stacks, rows.count);
	array_for_each (row, &rows) {
		array_push(&list->stacks,
			   (struct listed_stack){ .stack = row->stack,
						  .first_sample = list->sample_count });
		list->sample_count += row->cost.samples;
	}

	AUTO_FREE size_t *next_sample = mem_zeroed(rows.count, sizeof(*next_sample));
	struct listing listing = { .list = list, .rows = &rows, .next_sample = next_sample };
	workers_share_tasks(workers, howmany(rows.count, STACKS_PER_TASK), compare_neighbours,
			    &listing);
	if (rows.count > limits.stacks || listing.nodes > limits.nodes)
		prune(&listing, limits);
	array_free(&rows);
	mem_return_unused();
	order_samples(&listing, log);
}

void stack_list_deinit(struct stack_list *list)
{
	array_free(&list->stacks);
	free(list->samples);
}
