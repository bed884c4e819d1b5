#pragma once

#include "profile/stack_table.h"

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
