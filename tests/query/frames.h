/* Frames as the engine would make them, for trying patterns on. */
#pragma once

#include "base/str.h"
#include "query/match/pattern.h"
#include "symbolize/frame_table.h"
#include "tests/support/scratch.h"

/* `shown` is NULL for the full name. */
static inline bool key_matches(const struct pattern *pattern, struct frame_key key,
			       const char *shown)
{
	static const struct naming naming = { .style = NAMES_FULL, .keeps_inlined = true };
	struct frame_table *table = frame_table_create(&naming);
	struct frame frame = *frame_table_get(table, frame_table_add(table, key));

	frame.shown = shown ? shown : frame.full;
	bool matches = pattern_matches_frame(pattern, &frame);
	frame_table_destroy(table);
	return matches;
}

static inline struct pattern *compiled(const char *text, enum pattern_use use)
{
	struct error err;
	struct pattern *pattern = pattern_compile(&text, 1, use, &err);
	assert_non_null(pattern);
	return pattern;
}
