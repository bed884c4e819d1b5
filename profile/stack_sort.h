#pragma once

#include "profile/stack_table.h"

/* Rows compare by a key for step 0, then by one for step 1, and so on. */
struct stack_order {
	uint64_t (*key)(const struct stack_order *order, const struct stack_row *row, size_t step);
	/* Whether rows that agree with this one up to and with that step are equal. */
	bool (*ends)(const struct stack_row *row, size_t step);
	/* Optional. Gets each group of two or more equal rows, on any thread. */
	void (*join)(const struct stack_order *order, struct stack_row *equals, size_t count);
};

void stack_sort_by(stack_rows *rows, const struct stack_order *order, unsigned workers);

/*
 * Sorts as a dictionary does, from the group and then the root, and adds up the rows of one side
 * that come out equal. A frame's letter is ranks[2 * id] as a caller and ranks[2 * id + 1] as the
 * leaf. Waits are added to the rest. If `waiting` is given, a zero for each row, it gets their
 * part.
 */
void stack_sort(stack_rows *rows, const uint32_t *ranks, uint64_t *waiting, unsigned workers);

static inline size_t stack_letter_count(const struct stack_row *row)
{
	return stack_row_depth(row, (struct stack_reading){ .has_group = true });
}

static inline uint32_t stack_letter(const struct stack_row *row, size_t level,
				    const uint32_t *ranks)
{
	size_t frame = stack_row_frame(row, (struct stack_reading){ .has_group = true }, level);

	return ranks[2 * frame + (level + 1 == stack_letter_count(row))];
}
