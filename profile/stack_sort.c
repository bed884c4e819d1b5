/* Three-way radix quicksort, which reads a long common beginning only once. */
#include "profile/stack_sort.h"

#include "base/hash.h"
#include "base/workers.h"

enum { PREFETCH_AHEAD = 8, PARTS_PER_WORKER = 4, SHARED_ROWS_MIN = 4096 };

/* Rows that agree in their keys before `step`. */
struct unsorted_rows {
	struct stack_row *rows;
	uint64_t *keys; /* of each row, at that step */
	size_t count;
	size_t step;
	bool has_keys;
};

static void load_keys(const struct unsorted_rows *part, const struct stack_order *order)
{
	const struct stack_row *rows = part->rows;

	for (size_t i = 0; i < part->count; i++) {
		if (i + PREFETCH_AHEAD < part->count)
			stack_prefetch(rows[i + PREFETCH_AHEAD].stack);
		part->keys[i] = order->key(order, &rows[i], part->step);
	}
}

static void swap(const struct unsorted_rows *part, size_t a, size_t b)
{
	struct stack_row row = part->rows[a];
	uint64_t key = part->keys[a];

	part->rows[a] = part->rows[b];
	part->keys[a] = part->keys[b];
	part->rows[b] = row;
	part->keys[b] = key;
}

/* Leaves [0, *less) below the pivot and [*greater, count) above it. */
static void partition(const struct unsorted_rows *part, uint64_t pivot, size_t *less,
		      size_t *greater)
{
	size_t below = 0;
	size_t above = part->count;

	for (size_t i = 0; i < above;) {
		if (part->keys[i] < pivot)
			swap(part, below++, i++);
		else if (part->keys[i] > pivot)
			swap(part, --above, i);
		else
			i++;
	}
	*less = below;
	*greater = above;
}

static struct unsorted_rows slice(struct unsorted_rows part, size_t start, size_t end)
{
	return (struct unsorted_rows){ part.rows + start, part.keys + start, end - start, part.step,
				       true };
}

typedef ARRAY(struct unsorted_rows) unsorted_list;

/* Parts of more than `small` rows are divided once in a round, and the others sorted wholly. */
struct sort_round {
	const struct stack_order *order;
	size_t small;
	unsorted_list parts;
	unsorted_list *left; /* by part */
};

/* One step, which leaves up to three smaller problems. */
static void divide(const struct sort_round *round, struct unsorted_rows part,
		   unsorted_list *pending)
{
	size_t less, greater;

	if (!part.has_keys)
		load_keys(&part, round->order);

	uint64_t pivot = part.keys[hash_u64(part.count + part.step) % part.count];
	partition(&part, pivot, &less, &greater);
	if (less > 1)
		array_push(pending, slice(part, 0, less));
	if (part.count - greater > 1)
		array_push(pending, slice(part, greater, part.count));
	part = slice(part, less, greater);
	part.has_keys = false;
	if (part.count < 2)
		return;
	if (!round->order->ends(part.rows, part.step++))
		array_push(pending, part);
	else if (round->order->join)
		round->order->join(round->order, part.rows, part.count);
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

void stack_sort_by(stack_rows *rows, const struct stack_order *order, unsigned workers)
{
	AUTO_FREE uint64_t *keys = mem_zeroed(rows->count, sizeof(*keys));
	struct sort_round round = { .order = order, .small = rows->count };

	if (workers > 1)
		round.small =
			MAX(rows->count / workers / PARTS_PER_WORKER, (size_t)SHARED_ROWS_MIN);
	if (rows->count > 1)
		array_push(&round.parts, (struct unsorted_rows){ .rows = rows->items,
								 .keys = keys,
								 .count = rows->count });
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
}

struct dictionary_order {
	struct stack_order base;
	const uint32_t *ranks;
	const struct stack_row *rows;
	uint64_t *waiting; /* by row, or NULL */
};

static uint64_t letter_or_end(const struct stack_row *row, size_t level, const uint32_t *ranks)
{
	return level < stack_letter_count(row) ? stack_letter(row, level, ranks) + 1 : 0;
}

static uint64_t two_letters(const struct stack_order *order, const struct stack_row *row,
			    size_t step)
{
	const uint32_t *ranks = CONTAINER_OF(order, struct dictionary_order, base)->ranks;

	return letter_or_end(row, 2 * step, ranks) << 32 | letter_or_end(row, 2 * step + 1, ranks);
}

static bool has_no_more_letters(const struct stack_row *row, size_t step)
{
	return stack_letter_count(row) < 2 * (step + 1);
}

/* A row that has been added to another loses its stack. */
static void add_up(const struct stack_order *order, struct stack_row *equals, size_t count)
{
	const struct dictionary_order *self = CONTAINER_OF(order, struct dictionary_order, base);
	uint64_t *waiting = self->waiting ? self->waiting + (equals - self->rows) : NULL;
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

void stack_sort(stack_rows *rows, const uint32_t *ranks, uint64_t *waiting, unsigned workers)
{
	struct dictionary_order order = {
		.base = { .key = two_letters, .ends = has_no_more_letters, .join = add_up },
		.ranks = ranks,
		.rows = rows->items,
		.waiting = waiting,
	};
	size_t kept = 0;

	stack_sort_by(rows, &order.base, workers);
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
