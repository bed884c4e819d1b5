/* The pattern language of docs/patterns.md. Read-only once compiled, so threads may share it. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "symbolize/frame.h"

enum pattern_use {
	PATTERN_FOR_FRAMES,
	PATTERN_FOR_TEXT,	 /* thread, process and range names: no bin: and no @set */
	PATTERN_PLAIN_SUBSTRING, /* of the full name, with no special forms, for callee-split */
};

/* Matches when any of its alternatives does. */
struct pattern;

/* With no texts it matches nothing. An empty text, bad regex or unknown @set is an ERROR_USAGE. */
struct pattern *pattern_compile(const char *const *texts, size_t count, enum pattern_use use,
				struct error *err);
void pattern_destroy(struct pattern *pattern);

bool pattern_matches_frame(const struct pattern *pattern, const struct frame *frame);
bool pattern_matches_text(const struct pattern *pattern, const char *text);

/* The alternatives as they were typed, for messages: 'a' or 'b'. */
const char *pattern_describe(const struct pattern *pattern);
/* True once a regex gave up at its effort limit, so that a miss cannot be trusted. */
bool pattern_gave_up(const struct pattern *pattern);

/* "@alloc" and the other built-in sets. */
const char *const *pattern_builtin_sets(size_t *count);
