/* Tells a recording how long it was running, which no record does while its threads all wait. */
#pragma once

#include "base/time_range.h"

/*
 * Widens the first and last time in the header of a perf.data that was just made on this machine.
 * A file that has no room for them stays as it is.
 */
void recording_bounds_widen(const char *path, struct time_range running);
