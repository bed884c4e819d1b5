/* Which built-in sets a frame is in. Safe from any thread. */
#pragma once

#include <stdbool.h>

#include "query/match/set_members.h"
#include "symbolize/frame.h"

/* Both return the bit 1 << set for each set that holds it. They take a few hash look-ups. */
unsigned sets_of_frame(const struct frame *frame);
unsigned sets_of_binary(const char *path);

/* Whether a set lists this whole name, as it does "malloc". */
bool sets_list_function(const char *name);
