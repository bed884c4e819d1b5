/* One worker's cache of which frames match a pattern. Each frame is tested once. */
#pragma once

#include "query/match/pattern.h"
#include "symbolize/frame_table.h"

enum verdict { VERDICT_UNTESTED, VERDICT_NO, VERDICT_YES };
typedef ARRAY(uint8_t) verdict_list; /* by frame id */

/* Initialize `pattern` and `frames`, and zero the rest. A NULL pattern matches nothing. */
struct matcher {
	const struct pattern *pattern;
	const struct frame_table *frames;
	verdict_list verdicts;
};

void matcher_deinit(struct matcher *matcher);

bool matcher_test_uncached(struct matcher *matcher, uint32_t frame);

static inline bool matcher_test(struct matcher *matcher, uint32_t frame)
{
	if (__builtin_expect(frame < matcher->verdicts.count && matcher->verdicts.items[frame], 1))
		return matcher->verdicts.items[frame] == VERDICT_YES;
	return matcher_test_uncached(matcher, frame);
}

/* The position of the match nearest the leaf, or nearest the root; `depth` when there is none. */
size_t matcher_innermost(struct matcher *matcher, const uint32_t *frames, size_t depth);
size_t matcher_outermost(struct matcher *matcher, const uint32_t *frames, size_t depth);

/* "; did you mean ...?" from the functions, or the labels, seen so far. The caller frees it. */
char *matcher_suggest(const struct pattern *pattern, const struct frame_table *frames,
		      bool among_labels);
