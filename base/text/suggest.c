#include "base/text/suggest.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/str.h"
#include "base/text/utf8.h"
#include "base/text/width.h"

enum {
	PIECE_MAX = 64, /* a bit of a machine word for each byte */
	TYPOS_MAX = 6,
	SHOWN_END_COLUMNS = 80, /* of a long candidate; three must fit in one error message */
};
#define TOO_DISTANT UINT_MAX

/* Part of the word: for each byte value, the positions that hold it in either letter case. */
struct piece {
	uint64_t positions[UINT8_MAX + 1];
	unsigned length;
};

/* A word longer than PIECE_MAX is compared by its two ends only. */
struct word {
	struct piece head;
	struct piece tail;
	size_t length;
};

static void piece_init(struct piece *piece, const char *text, size_t length)
{
	*piece = (struct piece){ .length = (unsigned)length };
	for (size_t i = 0; i < length; i++) {
		uint8_t byte = (uint8_t)text[i];
		uint8_t lower = byte | 0x20;
		piece->positions[byte] |= 1ULL << i;
		if (lower >= 'a' && lower <= 'z')
			piece->positions[byte ^ 0x20] |= 1ULL << i;
	}
}

/*
 * The insertions, deletions, changes and swaps of neighbours that turn the piece into the text, or
 * into its best part. This is Myers' bit-parallel algorithm with Hyyro's term for swaps: `up` and
 * `down` hold where a column of the usual table rises and falls.
 */
static unsigned count_typos(const struct piece *piece, const char *text, bool whole)
{
	if (!piece->length)
		return 0;

	const uint64_t last = 1ULL << (piece->length - 1);
	uint64_t up = UINT64_MAX;
	uint64_t down = 0;
	uint64_t level = 0; /* where the diagonal does not rise */
	uint64_t equal_before = 0;
	unsigned typos = piece->length;
	unsigned fewest = typos;

	for (; *text; text++) {
		uint64_t equal = piece->positions[(uint8_t)*text];
		uint64_t swapped = ((~level & equal) << 1) & equal_before;
		level = (((equal & up) + up) ^ up) | equal | down | swapped;
		uint64_t row_up = down | ~(level | up);
		uint64_t row_down = level & up;

		typos += (row_up & last) != 0;
		typos -= (row_down & last) != 0;
		fewest = MIN(fewest, typos);
		row_up = row_up << 1 | whole;
		up = row_down << 1 | ~(level | row_up);
		down = level & row_up;
		equal_before = equal;
	}
	return whole ? typos : fewest;
}

static unsigned typos_as_whole(const struct word *word, const char *text)
{
	if (word->tail.length || strlen(text) > word->length + TYPOS_MAX)
		return TOO_DISTANT;
	return count_typos(&word->head, text, true);
}

/* "draw" of "Canvas::draw" or "view.Canvas.draw". */
static const char *last_component(const char *name)
{
	const char *start = name + strlen(name);
	while (start > name && start[-1] != ':' && start[-1] != '.' && start[-1] != '/')
		start--;
	return start;
}

/* Ranks by typos, and then a whole name or its last component before a substring. */
static unsigned distance_to(const struct word *word, const char *candidate)
{
	unsigned in_part = count_typos(&word->head, candidate, false) +
			   count_typos(&word->tail, candidate, false);
	size_t allowed_in_whole = MIN(word->length / 3, (size_t)TYPOS_MAX);
	if (in_part > allowed_in_whole)
		return TOO_DISTANT;

	unsigned as_name = typos_as_whole(word, candidate);
	unsigned as_component = typos_as_whole(word, last_component(candidate));
	unsigned in_whole = MIN(as_name, as_component);
	/*
	 * A short word is near some substring of almost any name, so substrings must match better.
	 */
	bool part_counts = word->length > 1 && in_part <= word->length / 5;
	if (part_counts && in_part < in_whole)
		return 2 * in_part + 1;
	return in_whole <= allowed_in_whole ? 2 * in_whole : TOO_DISTANT;
}

/* The nearest candidates so far, shortest first. */
struct shortlist {
	const char *names[SUGGESTIONS_MAX + 1];
	size_t count;
	unsigned distance;
};

static int compare_names(const char *a, const char *b)
{
	size_t a_length = strlen(a);
	size_t b_length = strlen(b);
	return a_length != b_length ? COMPARE(a_length, b_length) : strcmp(a, b);
}

static void shortlist_offer(struct shortlist *list, const char *name, unsigned distance)
{
	if (distance == TOO_DISTANT || distance > list->distance)
		return;
	if (distance < list->distance)
		*list = (struct shortlist){ .distance = distance };

	size_t at = 0;
	while (at < list->count && compare_names(list->names[at], name) < 0)
		at++;
	if (at < list->count && str_equal(list->names[at], name))
		return;
	memmove(list->names + at + 1, list->names + at, (list->count - at) * sizeof(name));
	list->names[at] = name;
	list->count = MIN(list->count + 1, (size_t)SUGGESTIONS_MAX);
}

static void append_shortened(struct buffer *message, const char *name)
{
	size_t head_size = width_head(name, SHOWN_END_COLUMNS);
	const char *tail = width_tail(name + head_size, SHOWN_END_COLUMNS);
	AUTO_FREE char *head = mem_strndup(name, head_size);

	utf8_append_printable(message, head);
	if (tail > name + head_size)
		buffer_puts(message, "...");
	utf8_append_printable(message, tail);
}

static char *describe(const struct shortlist *list)
{
	struct buffer message = { 0 };
	for (size_t i = 0; i < list->count; i++) {
		bool is_last = i + 1 == list->count;
		buffer_puts(&message, i == 0 ? "; did you mean '" : is_last ? " or '" : ", '");
		append_shortened(&message, list->names[i]);
		buffer_puts(&message, is_last ? "'?" : "'");
	}
	return buffer_release(&message);
}

char *suggest(const char *word, const char *const *candidates, size_t count)
{
	struct word sought = { .length = strlen(word) };
	size_t head_length = MIN(sought.length, (size_t)PIECE_MAX);
	size_t tail_length = MIN(sought.length - head_length, (size_t)PIECE_MAX);
	piece_init(&sought.head, word, head_length);
	piece_init(&sought.tail, word + sought.length - tail_length, tail_length);

	struct shortlist nearest = { .distance = TOO_DISTANT };
	for (size_t i = 0; i < count && *word; i++)
		if (!str_equal(candidates[i], word))
			shortlist_offer(&nearest, candidates[i],
					distance_to(&sought, candidates[i]));
	return describe(&nearest);
}
