/* The names that perf gives to events, for recordings that leave them out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* ":u", ":k" or "". */
const char *event_mode_suffix(bool excludes_user, bool excludes_kernel);
/* For an event that its recording does not name. */
const char *event_builtin_name(uint32_t type, uint64_t config, const char *suffix,
			       struct arena *arena);
