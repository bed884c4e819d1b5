/* The contents of a summary section: all that a snapshot says of one run but its samples. */
#pragma once

#include "base/cursor.h"
#include "profile/sources/named.h"
#include "profile/sources/snapshot/chunk.h"

enum { SUMMARY_EVENTS_MAX = 1 << 14 };

/* Start with { .times = TIME_RANGE_EMPTY }. It owns its strings. */
struct summary {
	uint64_t run;	  /* its index in the snapshot */
	const char *path; /* that it was packed from; empty if it is the only run */
	uint64_t elapsed;
	bool has_time_blocks;
	uint64_t recordings; /* format 1 merged several into one run */

	bool has_times;
	bool lacks_sample_counts;
	struct named_detail detail;
	enum nameless_detail nameless_detail;
	struct time_range times;
	uint64_t sample_records;
	uint64_t lost;
	ARRAY(struct profile_event) events;
	ARRAY(struct profile_fact) facts;
	ARRAY(struct profile_gap) gaps;
	struct warnings warnings; /* already worded, like the gaps: only the WARN_STORED kinds */
	struct arena arena;
};

/* How many numbers each of its samples has in the column of details. */
static inline size_t summary_detail_count(const struct profile_event *event)
{
	return event->is_wait ? WAIT_DETAIL_COUNT : event->field_count;
}

void summary_deinit(struct summary *summary);

void summary_encode(const struct summary *summary, struct buffer *contents);
/* Into an empty summary. False if the contents are malformed. */
bool summary_decode(struct summary *summary, struct cursor contents);
