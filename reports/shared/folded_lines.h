/*
 * Stacks as the sorted, distinct lines of the folded format. The text can be many times larger
 * than the stacks, so lines are sorted as lists of word ranks and spelled out only when written.
 */
#pragma once

#include "base/buffer.h"
#include "base/interner.h"
#include "profile/stack_sort.h"
#include "symbolize/frame_table.h"

struct folded_word {
	const char *name; /* made safe for the format */
	size_t length;
	bool is_leaf;
};

struct folded_lines {
	struct interner spellings;
	ARRAY(struct folded_word) words; /* by rank */
	uint32_t *ranks;		 /* as stack_sort takes them */
	stack_rows *lines;
	uint64_t *waiting; /* by line; NULL without waits */
};

/* Sorts the rows, whose groups are frames, and borrows them. */
void folded_lines_init(struct folded_lines *lines, stack_rows *rows,
		       const struct frame_table *frames, bool annotates, unsigned workers);
void folded_lines_deinit(struct folded_lines *lines);

static inline const struct folded_word *
folded_lines_word(const struct folded_lines *lines, const struct stack_row *line, size_t from_root)
{
	return &lines->words.items[stack_letter(line, from_root, lines->ranks)];
}

static inline struct cost folded_lines_cost(const struct folded_lines *lines,
					    const struct stack_row *line)
{
	struct cost cost = stack_row_cost(line);

	cost.waiting = lines->waiting ? lines->waiting[line - lines->lines->items] : 0;
	return cost;
}

/* "root;...;leaf" */
void folded_lines_append_stack(const struct folded_lines *lines, const struct stack_row *line,
			       struct buffer *text);

/* Lines that follow each other. A zeroed one is empty, and the caller may empty its text. */
struct folded_text {
	struct buffer text;
	size_t line_start; /* of the last line, as are the next */
	ARRAY(size_t) word_ends;
};

/* The same for the line after the last, which is faster: most of it can be copied from there. */
void folded_lines_append_next(const struct folded_lines *lines, const struct stack_row *line,
			      struct folded_text *folded);

/* A space and the number. */
void folded_append_count(struct buffer *text, uint64_t count);
/* A name as the format can hold it. */
void folded_append_name(struct buffer *text, const char *name, bool is_leaf);
