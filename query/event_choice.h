/* Which of a source's events a query adds up. Unlike events never share a slot. */
#pragma once

#include "profile/profile.h"

enum off_cpu_mode {
	OFF_CPU_UNSAID, /* mixed, but for reports that show events as recorded */
	OFF_CPU_ON,
	OFF_CPU_OFF,
	OFF_CPU_SEPARATE,
	OFF_CPU_MIXED,
};

enum event_coverage {
	COVERS_ONE_EVENT,
	COVERS_NAMED_EVENTS, /* a slot for each of several */
	COVERS_WAITS, /* those in slot 0, and in slot 1 the event that tells who ran, if any */
	COVERS_RECORDED_EVENTS, /* all in slot 0, for reports that keep them apart themselves */
	COVERS_ALL_EVENTS,	/* likewise, with both switches and the waits derived from them */
};

struct event_request {
	string_list names; /* each may be a list with commas; none means the first with samples */
	enum off_cpu_mode off_cpu;
	const char *weight_field; /* of a tracepoint, or NULL */
};

/* The strings are the source's. */
struct event_slot {
	const char *name;
	const char *unit;
	const char *call_graph;
	bool has_running; /* time on the CPU, or another event of running code */
	bool has_waits;
};

static inline bool event_slot_is_mixed(const struct event_slot *slot)
{
	return slot->has_running && slot->has_waits;
}

struct event_choice {
	ARRAY(uint32_t) slot_plus_one; /* by the source's event; 0 for those left out */
	ARRAY(struct event_slot) slots;
	ARRAY(uint32_t) field_by_event; /* the index of the weight_field; empty without one */
};

bool event_choice_make(struct event_choice *choice, const struct profile *profile,
		       const struct event_request *request, enum event_coverage coverage,
		       struct error *err);
void event_choice_deinit(struct event_choice *choice);

/* The first event that a user would mean by this name, or NULL. */
const struct profile_event *event_named(const struct profile *profile, const char *name);
/* What is shown when no event is named. */
const struct profile_event *event_default(const struct profile *profile);
