/* Three-way radix quicksort, which reads a long common beginning only once. */
#include "profile/stack_sort.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "base/workers.h"

enum { PREFETCH_AHEAD = 8, PARTS_PER_WORKER = 2, SHARED_ROWS_MIN = 4096 };

/* Rows that agree in their first `level` letters. */
struct unsorted_rows {
	struct stack_row *rows;
	uint64_t *letters; /* of each row: the next two, each plus one; 0 past its end */
	size_t count;
	size_t level;
	bool has_letters;
};

static uint64_t letter_or_end(const struct stack_row *row, size_t level, const uint32_t *ranks)
{
	return level < stack_letter_count(row) ? stack_letter(row, level, ranks) + 1 : 0;
}

static void load_letters(const struct unsorted_rows *part, const uint32_t *ranks)
{
	const struct stack_row *rows = part->rows;

	for (size_t i = 0; i < part->count; i++) {
		if (i + PREFETCH_AHEAD < part->count) {
			prefetch(rows[i + PREFETCH_AHEAD].stack);
			prefetch((const char *)rows[i + PREFETCH_AHEAD].stack + 64);
		}
		part->letters[i] = letter_or_end(&rows[i], part->level, ranks) << 32 |
				   letter_or_end(&rows[i], part->level + 1, ranks);
	}
}

static void swap(const struct unsorted_rows *part, size_t a, size_t b)
{
	struct stack_row row = part->rows[a];
	uint64_t letters = part->letters[a];

	part->rows[a] = part->rows[b];
	part->letters[a] = part->letters[b];
	part->rows[b] = row;
	part->letters[b] = letters;
}

/* Leaves [0, *less) below the pivot and [*greater, count) above it. */
static void partition(const struct unsorted_rows *part, uint64_t pivot, size_t *less,
		      size_t *greater)
{
	size_t below = 0;
	size_t above = part->count;

	for (size_t i = 0; i < above;) {
		if (part->letters[i] < pivot)
			swap(part, below++, i++);
		else if (part->letters[i] > pivot)
			swap(part, --above, i);
		else
			i++;
	}
	*less = below;
	*greater = above;
}

static struct unsorted_rows slice(struct unsorted_rows part, size_t start, size_t end)
{
	return (struct unsorted_rows){ part.rows + start, part.letters + start, end - start,
				       part.level, true };
}

/* A row that has been added to another loses its stack. `waiting` is by row, or NULL. */
static void add_up(struct stack_row *equals, size_t count, uint64_t *waiting)
{
	struct stack_row *firsts[2] = { NULL, NULL };

	for (struct stack_row *row = equals; row < equals + count; row++) {
		struct stack_row *first = firsts[row->is_base] ? firsts[row->is_base] : row;
		struct cost cost = stack_row_cost(row);

		firsts[row->is_base] = first;
		row->is_wait = false;
		if (waiting)
			waiting[first - equals] =
				saturating_add(waiting[first - equals], cost.waiting);
		if (row != first) {
			stack_row_add(first, cost);
			row->stack = NULL;
		}
	}
}

typedef ARRAY(struct unsorted_rows) unsorted_list;

/* Parts of more than `small` rows are divided once in a round, and the others sorted wholly. */
struct sort_round {
	const struct stack_row *rows;
	const uint32_t *ranks;
	uint64_t *waiting;
	size_t small;
	unsorted_list parts;
	unsorted_list *left; /* by part */
};

/* One step, which leaves up to three smaller problems. */
static void divide(const struct sort_round *round, struct unsorted_rows part,
		   unsorted_list *pending)
{
	size_t less, greater;

	if (part.count < 2)
		return;
	if (!part.has_letters)
		load_letters(&part, round->ranks);

	uint64_t pivot = part.letters[hash_u64(part.count + part.level) % part.count];
	partition(&part, pivot, &less, &greater);
	array_push(pending, slice(part, 0, less));
	array_push(pending, slice(part, greater, part.count));
	part = slice(part, less, greater);
	part.level += 2;
	part.has_letters = false;
	if ((uint32_t)pivot)
		array_push(pending, part);
	else
		add_up(part.rows, part.count,
		       round->waiting ? round->waiting + (part.rows - round->rows) : NULL);
}

static void work_on_part(void *context, size_t index)
{
	const struct sort_round *round = context;
	struct unsorted_rows part = round->parts.items[index];
	unsorted_list pending = { 0 };

	divide(round, part, &pending);
	while (part.count <= round->small && pending.count)
		divide(round, pending.items[--pending.count], &pending);
	round->left[index] = pending;
}

void stack_sort(stack_rows *rows, const uint32_t *ranks, uint64_t *waiting, unsigned workers)
{
	AUTO_FREE uint64_t *letters = mem_zeroed(rows->count, sizeof(*letters));
	struct sort_round round = {
		.rows = rows->items, .ranks = ranks, .waiting = waiting, .small = rows->count
	};
	size_t kept = 0;

	if (workers > 1)
		round.small =
			MAX(rows->count / workers / PARTS_PER_WORKER, (size_t)SHARED_ROWS_MIN);
	array_push(&round.parts, (struct unsorted_rows){ rows->items, letters, rows->count });
	for (size_t count; (count = round.parts.count);) {
		AUTO_FREE unsorted_list *left = round.left = mem_zeroed(count, sizeof(*left));

		workers_share_tasks(workers, count, work_on_part, &round);
		round.parts.count = 0;
		for (size_t i = 0; i < count; i++) {
			array_for_each (part, &left[i])
				array_push(&round.parts, *part);
			array_free(&left[i]);
		}
	}
	array_free(&round.parts);
	array_for_each (row, rows) {
		if (!row->stack)
			continue;
		if (waiting)
			waiting[kept] =
				row->is_wait ? row->cost.weight : waiting[row - rows->items];
		rows->items[kept++] = *row;
	}
	rows->count = kept;
}
