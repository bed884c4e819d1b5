/*
 * Cuts each owner's time into segments wherever a range starts or ends. However ranges nest or
 * overlap, a sample is then in one segment per scope, and a range is a run of segments.
 */
#pragma once

#include "query/ranges/range.h"

/* Lasts until the next one. An owner's last segment is in no range. */
struct range_segment {
	uint64_t owner;
	uint64_t from;
	/* A range holds the samples at both its ends, but only as much waiting as it is long. */
	uint64_t waits_from;
	uint32_t ranges[PACE_COUNT]; /* how many hold it */
};

/* Read-only once built, so threads may share it. */
struct range_index {
	ARRAY(struct range_segment) segments; /* by owner and time */
	bool has_scope[SCOPE_COUNT];
	bool goes_by_tid_alone; /* as a file does, where the time tells which thread had it */
};

void range_index_init(struct range_index *index, const range_list *ranges);
void range_index_deinit(struct range_index *index);

/* The segments of a sample, or of a wait's start, that are in some range. Returns how many. */
size_t range_index_find(const struct range_index *index, const struct sample *sample,
			size_t segments[SCOPE_COUNT]);

/* Whether the wait is in some range at this time. `until` gets the time of the next segment. */
bool range_index_holds_wait(const struct range_index *index, const struct sample *wait,
			    uint64_t time, uint64_t *until);

/* The first segment of one of its ranges, and the one after the last. */
struct segment_run {
	size_t first;
	size_t end;
};

struct segment_run range_index_run_of(const struct range_index *index, const struct range *range);
