/* Recognizes the events of a profile, however its recorder spelled their names. */
#pragma once

#include "profile/profile.h"

/*
 * Sets each event's family, and its unit where the source knew none. Goes by the names and facts
 * alone, so that a snapshot of any age gets the same as its recording.
 */
void profile_identify_events(struct profile *profile);
