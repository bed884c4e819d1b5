/* What `info` has gathered, for its writers. Strings live in the arena or the frame table. */
#pragma once

#include "reports/info/recording_stats.h"
#include "reports/report.h"

struct event_finding {
	struct profile_event event;
	struct cost cost;
};

/* A binary with frames that have no name. */
struct unresolved_finding {
	const char *binary; /* NULL for addresses that no map covers */
	uint64_t frames;
	uint64_t leaves;
	const char *cause; /* both NULL when they are not known */
	const char *remedy;
};

struct info {
	struct report report;
	struct arena arena;
	const struct profile *profile; /* the one being read */
	struct time_range span;	       /* the times that the activity chart covers */

	const char *format;
	ARRAY(struct profile_fact) facts; /* of the first source */
	ARRAY(struct event_finding) events;
	struct recording_stats stats; /* its threads end up sorted, the busiest first */
	uint64_t activity_span;
	uint64_t activity_start; /* after the first sample */

	/* Unlike events do not add up, so threads and activity go by the first that is selected. */
	const char *main_event;
	ARRAY(bool) is_main; /* by the event of the profile that is being read */
	uint64_t main_samples;

	uint64_t samples;
	uint64_t frames;
	uint64_t unresolved_frames;
	uint64_t unresolved_leaves;
	ARRAY(struct unresolved_finding) unresolved; /* by binary_id, and in the end sorted */
};

void info_write_json(const struct info *info);
void info_write_tables(const struct info *info);
