#include "reports/shared/folded_lines.h"

#include <string.h>

#include "base/text/utf8.h"
#include "profile/profile.h"
#include "reports/format/digits.h"

void folded_append_name(struct buffer *text, const char *name, bool is_leaf)
{
	size_t start = text->size;

	utf8_append_printable(text, *name ? name : "?");
	buffer_text(text);
	for (char *semicolon = text->data + start; (semicolon = strchr(semicolon, ';'));)
		*semicolon = ':';

	/* "Worker 2" at the end would read as the first count of a differential line. */
	char *space = is_leaf ? strrchr(text->data + start, ' ') : NULL;
	if (space && !space[1 + strspn(space + 1, "0123456789.")])
		*space = '_';
}

void folded_append_count(struct buffer *text, uint64_t count)
{
	char digits[24];
	char *end = digits + sizeof(digits);
	char *start = digits_before(end, count);

	*--start = ' ';
	buffer_append(text, start, (size_t)(end - start));
}

static const char *annotation_of(uint32_t flags)
{
	if (flags & (FRAME_INLINED | FRAME_WAS_INLINED))
		return "_[i]";
	if (flags & FRAME_KERNEL)
		return "_[k]";
	return flags & FRAME_JIT ? "_[j]" : "";
}

/* A spelling ends as its word goes on in a line, so that spellings sort as lines do. */
static uint32_t add_spelling(struct folded_lines *lines, const struct frame *frame, bool annotates,
			     bool is_leaf, struct buffer *text)
{
	const char *annotation = annotates ? annotation_of(frame->key.flags) : "";

	text->size = 0;
	folded_append_name(text, frame->shown, is_leaf && !*annotation);
	buffer_puts(text, annotation);
	buffer_puts(text, is_leaf ? " 0" : ";");
	return interner_add(&lines->spellings, text->data, text->size);
}

static int compare_spellings(const void *left, const void *right, void *spellings)
{
	return strcmp(interner_string(spellings, *(const uint32_t *)left),
		      interner_string(spellings, *(const uint32_t *)right));
}

/* Gives each frame's rank as a caller and, after it, as the leaf. The caller frees them. */
static uint32_t *rank_frames(struct folded_lines *lines, const struct frame_table *frames,
			     bool annotates)
{
	size_t use_count = 2 * (size_t)frame_table_count(frames);
	uint32_t *ranks = mem_zeroed(use_count, sizeof(*ranks));
	AUTO_BUFFER struct buffer text = { 0 };

	for (size_t use = 0; use < use_count; use++)
		ranks[use] = add_spelling(lines, frame_table_get(frames, (uint32_t)(use / 2)),
					  annotates, use % 2, &text);

	size_t count = interner_count(&lines->spellings);
	AUTO_FREE uint32_t *by_rank = mem_zeroed(count, sizeof(*by_rank));
	AUTO_FREE uint32_t *rank_of = mem_zeroed(count, sizeof(*rank_of));
	for (uint32_t id = 0; id < count; id++)
		by_rank[id] = id;
	qsort_r(by_rank, count, sizeof(*by_rank), compare_spellings, &lines->spellings);

	for (uint32_t rank = 0; rank < count; rank++) {
		const struct interned *spelling = &lines->spellings.entries.items[by_rank[rank]];
		const char *bytes = spelling->bytes;
		bool is_leaf = bytes[spelling->size - 1] != ';';
		size_t length = spelling->size - (is_leaf ? strlen(" 0") : strlen(";"));

		rank_of[by_rank[rank]] = rank;
		array_push(&lines->words, (struct folded_word){ arena_text(&lines->spellings.copies,
									   bytes, length),
								length, is_leaf });
	}
	for (size_t use = 0; use < use_count; use++)
		ranks[use] = rank_of[ranks[use]];
	return ranks;
}

void folded_lines_init(struct folded_lines *lines, stack_rows *rows,
		       const struct frame_table *frames, bool annotates, unsigned workers)
{
	*lines = (struct folded_lines){ .lines = rows };
	lines->ranks = rank_frames(lines, frames, annotates);
	array_for_each (row, rows)
		if (row->is_wait && !lines->waiting)
			lines->waiting = mem_zeroed(rows->count, sizeof(*lines->waiting));
	stack_sort(rows, lines->ranks, lines->waiting, workers);
}

void folded_lines_deinit(struct folded_lines *lines)
{
	interner_deinit(&lines->spellings);
	array_free(&lines->words);
	free(lines->waiting);
	free(lines->ranks);
}

static void append_word(const struct folded_word *word, struct buffer *text)
{
	char *end = mempcpy(buffer_reserve(text, word->length + 1), word->name, word->length);

	*end = ';';
	text->size += word->length + !word->is_leaf;
}

void folded_lines_append_stack(const struct folded_lines *lines, const struct stack_row *line,
			       struct buffer *text)
{
	for (size_t i = 0, count = stack_letter_count(line); i < count; i++)
		append_word(folded_lines_word(lines, line, i), text);
}

/* Of the callers, from the root. */
static size_t count_shared(const struct stack_row *a, const struct stack_row *b)
{
	size_t most = MIN(a->stack->depth, b->stack->depth);
	size_t count = 0;

	if (a->group != b->group || !most)
		return 0;
	while (count + 1 < most && stack_frame(a->stack, count) == stack_frame(b->stack, count))
		count++;
	return count + (a->group != FRAME_NONE);
}

void folded_lines_append_next(const struct folded_lines *lines, const struct stack_row *line,
			      struct folded_text *folded)
{
	struct buffer *text = &folded->text;
	size_t shared = text->size ? count_shared(line - 1, line) : 0;
	size_t length = shared ? folded->word_ends.items[shared - 1] : 0;
	size_t count = stack_letter_count(line);
	size_t start = text->size;
	char *room = buffer_reserve(text, length + 1);

	memcpy(room, text->data + (shared ? folded->line_start : 0), length);
	text->size += length;
	folded->line_start = start;
	array_reserve(&folded->word_ends, count);
	for (size_t i = shared; i < count; i++) {
		append_word(folded_lines_word(lines, line, i), text);
		folded->word_ends.items[i] = text->size - start;
	}
}
