/* Three-way radix quicksort, which reads a long common beginning only once. */
#include "profile/stack_sort.h"

#include "base/hash.h"
#include "base/prefetch.h"

enum { PREFETCH_AHEAD = 8 };

struct entry {
	uint64_t letters;	  /* the next two, each plus one; 0 past the end */
	struct kept_stack *stack; /* NULL once it has been added to an equal one */
};

struct range {
	size_t start;
	size_t count;
	size_t depth;
	bool has_letters;
};

static uint64_t letter_or_end(const struct kept_stack *stack, size_t depth, const uint32_t *ranks)
{
	return depth < stack->depth ? stack_letter(stack, depth, ranks) + 1 : 0;
}

static void load_letters(struct entry *entries, size_t count, size_t depth, const uint32_t *ranks)
{
	for (size_t i = 0; i < count; i++) {
		if (i + PREFETCH_AHEAD < count) {
			prefetch(entries[i + PREFETCH_AHEAD].stack);
			prefetch((char *)entries[i + PREFETCH_AHEAD].stack + 64);
		}
		entries[i].letters = letter_or_end(entries[i].stack, depth, ranks) << 32 |
				     letter_or_end(entries[i].stack, depth + 1, ranks);
	}
}

static void swap(struct entry *a, struct entry *b)
{
	struct entry kept = *a;
	*a = *b;
	*b = kept;
}

/* Leaves [0, *less) below the pivot and [*greater, count) above it. */
static void partition(struct entry *entries, size_t count, uint64_t pivot, size_t *less,
		      size_t *greater)
{
	size_t below = 0;
	size_t above = count;

	for (size_t i = 0; i < above;) {
		if (entries[i].letters < pivot)
			swap(&entries[below++], &entries[i++]);
		else if (entries[i].letters > pivot)
			swap(&entries[--above], &entries[i]);
		else
			i++;
	}
	*less = below;
	*greater = above;
}

static void add_up(struct entry *equals, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		cost_add(&equals[0].stack->cost, equals[i].stack->cost);
		equals[i].stack = NULL;
	}
}

static void sort_entries(struct entry *all, size_t count, const uint32_t *ranks)
{
	ARRAY(struct range) pending = { 0 };
	uint64_t dice = 0;

	array_push(&pending, (struct range){ 0, count, 0, false });
	while (pending.count) {
		struct range range = pending.items[--pending.count];
		struct entry *entries = all + range.start;
		size_t less, greater;

		if (range.count < 2)
			continue;
		if (!range.has_letters)
			load_letters(entries, range.count, range.depth, ranks);

		uint64_t pivot = entries[hash_u64(dice++) % range.count].letters;
		partition(entries, range.count, pivot, &less, &greater);
		array_push(&pending, (struct range){ range.start, less, range.depth, true });
		array_push(&pending, (struct range){ range.start + greater, range.count - greater,
						     range.depth, true });
		if ((uint32_t)pivot)
			array_push(&pending, (struct range){ range.start + less, greater - less,
							     range.depth + 2, false });
		else
			add_up(entries + less, greater - less);
	}
	array_free(&pending);
}

void stack_sort(kept_stacks *stacks, const uint32_t *ranks)
{
	size_t count = stacks->count;
	AUTO_FREE struct entry *entries = mem_zeroed(count, sizeof(*entries));

	for (size_t i = 0; i < count; i++)
		entries[i].stack = stacks->items[i];
	sort_entries(entries, count, ranks);
	stacks->count = 0;
	for (size_t i = 0; i < count; i++)
		if (entries[i].stack)
			stacks->items[stacks->count++] = entries[i].stack;
}
