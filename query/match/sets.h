/* Which built-in sets a frame is in. Read-only once made, so threads may share it. */
#pragma once

#include "query/match/set_members.h"
#include "symbolize/frame.h"

struct sets;

struct sets *sets_create(void);
void sets_destroy(struct sets *sets);

/* Returns the bit 1 << set for each set that holds the frame. It takes a few hash look-ups. */
unsigned sets_of_frame(const struct sets *sets, const struct frame *frame);
