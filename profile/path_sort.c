/* Three-way radix quicksort, with the current letter of each path kept beside it. */
#include "profile/path_sort.h"

#include "base/hash.h"

struct entry {
	uint64_t letters; /* two ids, each plus one; 0 past the end */
	const struct path *path;
};

struct range {
	size_t start;
	size_t count;
	size_t depth;
	bool has_letters;
};

static uint64_t letter_at(const struct path *path, size_t depth)
{
	return depth < path->length ? path->ids[depth] + 1 : 0;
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

static void sort_entries(struct entry *all, size_t count)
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
		for (size_t i = 0; !range.has_letters && i < range.count; i++)
			entries[i].letters = letter_at(entries[i].path, range.depth) << 32 |
					     letter_at(entries[i].path, range.depth + 1);

		uint64_t pivot = entries[hash_u64(dice++) % range.count].letters;
		partition(entries, range.count, pivot, &less, &greater);
		array_push(&pending, (struct range){ range.start, less, range.depth, true });
		array_push(&pending, (struct range){ range.start + greater, range.count - greater,
						     range.depth, true });
		if ((uint32_t)pivot)
			array_push(&pending, (struct range){ range.start + less, greater - less,
							     range.depth + 2, false });
	}
	array_free(&pending);
}

/* Follows each cycle of the permutation, which needs no second array of paths. */
static void permute(struct path *paths, struct entry *entries, size_t count)
{
	for (size_t start = 0; start < count; start++) {
		struct path first = paths[start];

		for (size_t hole = start; entries[hole].path;) {
			size_t from = (size_t)(entries[hole].path - paths);

			entries[hole].path = NULL;
			paths[hole] = from == start ? first : paths[from];
			hole = from;
		}
	}
}

void path_sort_by_ids(struct path *paths, size_t count)
{
	AUTO_FREE struct entry *entries = mem_zeroed(count, sizeof(*entries));

	for (size_t i = 0; i < count; i++)
		entries[i].path = &paths[i];
	sort_entries(entries, count);
	permute(paths, entries, count);
}
