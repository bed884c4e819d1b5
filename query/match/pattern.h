/* The pattern language of docs/patterns.md. Read-only once compiled, so threads may share it. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "query/match/set_members.h"
#include "symbolize/frame.h"

enum pattern_use {
	PATTERN_FOR_FRAMES,
	PATTERN_FOR_SKIPPING,	 /* the same, but it gives no reason to look for inlined calls */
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
/* The same by its name alone: bin: does not count, nor a pattern for threads. */
bool pattern_names_frame(const struct pattern *pattern, const struct frame *frame);
bool pattern_matches_text(const struct pattern *pattern, const char *text);

/* The alternatives as they were typed, for messages: 'a' or 'b'. */
const char *pattern_describe(const struct pattern *pattern);
/* True once a regex gave up at its effort limit, so that a miss cannot be trusted. */
bool pattern_gave_up(const struct pattern *pattern);

/* "@alloc" and the other built-in sets. */
extern const char *const pattern_set_names[SET_COUNT];
/* Whether it has a name such as "[postgres+0x4c1a0]". */
bool pattern_names_nameless_code(const struct pattern *pattern);
bool pattern_has_set(const struct pattern *pattern, enum builtin_set set);

/* One alternative of a pattern, other than a set. */
struct pattern_part {
	const struct pattern *pattern;
	size_t index;
};

size_t pattern_part_count(const struct pattern *pattern);
bool pattern_part_is_set(struct pattern_part part);
/* Whether it names a function that should be found even if it was inlined. */
bool pattern_part_asks_for_function(struct pattern_part part);
bool pattern_part_matches(struct pattern_part part, const struct frame *frame);
/* A word that the symbol of every match holds, or "". The caller frees it. */
char *pattern_part_word(struct pattern_part part);

typedef ARRAY(const struct pattern *) pattern_list;
