/* The stretch of time that a report is about. */
#pragma once

#include "query/anchor.h"

/* A length of time, or a share of the recording's. Zeroed means not given. */
struct duration {
	bool is_given;
	bool is_percent;
	uint64_t nanoseconds;
	double percent;
};

/* "1.5s", "200ms", "80us", "5ns", "2min", "10%" or "0". */
bool duration_parse(const char *text, struct duration *duration, struct error *err);

/* A zeroed request is the whole source. It borrows its patterns. */
struct window_request {
	struct duration from; /* both after the first sample */
	struct duration to;
	struct duration tail;
	struct pattern *until_last;
	struct pattern *after_first;
};

bool window_is_requested(const struct window_request *request);
/*
 * Words that are equal for equal requests, however they were typed, after those of the window that
 * the profile was packed with. NULL for no window at all. The caller frees it.
 */
char *window_describe(const struct window_request *request, const struct profile *profile);
/* How much of the source's end is enough to answer it; UINT64_MAX if that cannot be told. */
uint64_t window_reach_back(const struct window_request *request);

/* The source must be indexed. An anchor that never occurs is an ERROR_NO_MATCH. */
bool window_resolve(const struct window_request *request, struct frame_table *frames,
		    struct anchors *anchors, struct time_range *window, struct error *err);
