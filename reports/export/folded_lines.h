/*
 * Stacks as the sorted, distinct lines of the folded format. The text can be many times larger
 * than the stacks, so lines are sorted as lists of word ranks and spelled out only when written.
 */
#pragma once

#include "base/buffer.h"
#include "profile/paths.h"

struct folded_word {
	const char *name; /* made safe for the format */
	size_t length;
	bool is_leaf;
};

struct folded_lines {
	struct interner spellings;
	ARRAY(struct folded_word) words; /* by rank */
	path_list lines;		 /* ranks, root first */
};

/* `stacks` has frame ids, leaf first. They are overwritten, and it must outlive the lines. */
void folded_lines_init(struct folded_lines *lines, struct paths *stacks,
		       const struct frame_table *frames, bool annotates);
void folded_lines_deinit(struct folded_lines *lines);

static inline const char *folded_lines_name(const struct folded_lines *lines, uint32_t rank)
{
	return lines->words.items[rank].name;
}

/* "root;...;leaf" */
void folded_lines_append_stack(const struct folded_lines *lines, const struct path *line,
			       struct buffer *text);
/* A space and the number. */
void folded_append_count(struct buffer *text, uint64_t count);
/* A name as the format can hold it. */
void folded_append_name(struct buffer *text, const char *name, bool is_leaf);
