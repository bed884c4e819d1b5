/* Frames as the engine would make them, for trying patterns on. */
#pragma once

#include "base/str.h"
#include "query/match/pattern.h"
#include "symbolize/names/names.h"
#include "tests/support/scratch.h"

/* `shown` is NULL for the full name. */
static inline bool key_matches(const struct pattern *pattern, struct frame_key key,
			       const char *shown)
{
	AUTO_FREE char *full =
		key.raw ? name_demangle(key.raw) :
			  mem_printf("[%s]", key.binary ? path_basename(key.binary) : "unknown");
	AUTO_FREE char *qualified = name_qualify(full);
	struct frame frame = {
		.key = key, .full = full, .qualified = qualified, .shown = shown ? shown : full
	};
	return pattern_matches_frame(pattern, &frame);
}

static inline struct pattern *compiled(const char *text, enum pattern_use use)
{
	struct error err;
	struct pattern *pattern = pattern_compile(&text, 1, use, &err);
	assert_non_null(pattern);
	return pattern;
}
