/* Finds when a function was first or last seen, reading no more of the source than it must. */
#pragma once

#include "profile/frame_translator.h"
#include "profile/profile.h"
#include "query/match/pattern.h"

struct anchor {
	const struct pattern *pattern;
	struct frame_table *frames; /* in which the pattern is matched */
	bool is_last;
	bool among_callers; /* the leaf does not count */

	bool is_found;
	uint64_t time;
};

/* The searches in one indexed source, so that a batch makes each once. */
struct anchors {
	struct profile *profile;
	const struct frame_filter *filter; /* of the query that asks */
	ARRAY(struct anchor) known;	   /* the caller frees it */
};

/* Looks in every thread and event, and fills in the result. */
bool anchors_find(struct anchors *anchors, struct anchor *anchor, struct error *err);
