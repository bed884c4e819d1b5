/*
 * Which event to add up over several runs when none is named. Whether there is one does not depend
 * on their order: the event that each run would show alone must be in all of them.
 */
#pragma once

#include "profile/profile.h"

/* A zeroed one has seen no run. */
struct event_agreement {
	string_list defaults; /* of the runs so far, without repeats; the first is what is shown */
	string_list common;   /* the events that all of them have */
	struct arena arena;
};

void event_agreement_deinit(struct event_agreement *agreement);

/*
 * `own` is the run's default event. Gives the run's event that goes with the first run's; it may
 * count other modes, as cpu-clock:u does beside cpu-clock. NULL on failure.
 */
const char *event_agreement_add(struct event_agreement *agreement, const struct profile *profile,
				const char *own, struct warnings *warnings, struct error *err);
