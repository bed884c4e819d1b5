#include "query/matcher.h"

#include "base/numbers.h"
#include "base/str.h"
#include "base/text/suggest.h"

void matcher_deinit(struct matcher *matcher)
{
	array_free(&matcher->verdicts);
}

bool matcher_test_uncached(struct matcher *matcher, uint32_t frame_id)
{
	const struct frame *frame = frame_table_get(matcher->frames, frame_id);
	bool matches =
		matcher->pattern && (frame->key.flags & FRAME_LABEL ?
					     pattern_matches_text(matcher->pattern, frame->shown) :
					     pattern_matches_frame(matcher->pattern, frame));

	/* A power of two, for are_known_misses. */
	while (matcher->verdicts.count <= frame_id)
		array_extend(&matcher->verdicts, MAX(2 * matcher->verdicts.count, 64));
	matcher->verdicts.items[frame_id] = matches ? VERDICT_YES : VERDICT_NO;
	return matches;
}

/* Nearly every frame is a known miss. A loop that skips them makes no call, so it is fast. */
static inline bool is_known_miss(verdict_list verdicts, uint32_t frame)
{
	return frame < verdicts.count && verdicts.items[frame] == VERDICT_NO;
}

enum { GROUP = 4 };
_Static_assert(!(VERDICT_NO & (VERDICT_UNTESTED | VERDICT_YES)), "verdicts are ANDed");

/* A group of frames at once, with two branches for all. */
static inline bool are_known_misses(verdict_list verdicts, const uint32_t frames[GROUP])
{
	const uint8_t *of = verdicts.items;

	return (frames[0] | frames[1] | frames[2] | frames[3]) < verdicts.count &&
	       of[frames[0]] & of[frames[1]] & of[frames[2]] & of[frames[3]] & VERDICT_NO;
}

size_t matcher_innermost(struct matcher *matcher, const uint32_t *frames, size_t depth)
{
	for (size_t i = 0; i < depth; i++) {
		const verdict_list known = matcher->verdicts;

		while (i + GROUP < depth && are_known_misses(known, &frames[i]))
			i += GROUP;
		/* The last group overlaps the one before, which spares a loop over the rest. */
		if (depth >= GROUP && i + GROUP >= depth &&
		    are_known_misses(known, &frames[depth - GROUP]))
			break;
		while (i + 1 < depth && is_known_miss(known, frames[i]))
			i++;
		if (matcher_test(matcher, frames[i]))
			return i;
	}
	return depth;
}

size_t matcher_outermost(struct matcher *matcher, const uint32_t *frames, size_t depth)
{
	for (size_t i = depth; i--;) {
		const verdict_list known = matcher->verdicts;

		while (i >= GROUP && are_known_misses(known, &frames[i + 1 - GROUP]))
			i -= GROUP;
		if (depth >= GROUP && i < GROUP && are_known_misses(known, frames))
			break;
		while (i && is_known_miss(known, frames[i]))
			i--;
		if (matcher_test(matcher, frames[i]))
			return i;
	}
	return depth;
}

char *matcher_suggest(const struct pattern *pattern, const struct frame_table *frames,
		      bool among_labels)
{
	const char *described = pattern_describe(pattern);
	AUTO_FREE char *typed = mem_strndup(described + 1, strcspn(described + 1, "'"));
	bool of_binary = str_starts_with(typed, "bin:");
	string_list names = { 0 };

	if (typed[0] == '@' || str_starts_with(typed, "re:"))
		return mem_strdup("");
	for (uint32_t id = 0; id < frame_table_count(frames); id++) {
		const struct frame *frame = frame_table_get(frames, id);
		uint32_t kind = frame->key.flags & (FRAME_LABEL | FRAME_MARK);

		if (of_binary && frame->key.binary)
			array_push(&names, path_basename(frame->key.binary));
		else if (!of_binary && frame->key.raw && kind == (among_labels ? FRAME_LABEL : 0))
			array_push(&names, frame->qualified);
	}

	char *suggestion = suggest(typed + (of_binary ? strlen("bin:") : typed[0] == '='),
				   names.items, names.count);
	array_free(&names);
	return suggestion;
}
