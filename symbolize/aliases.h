/* Gathers a function's other names for its frame. */
#pragma once

#include "symbolize/location.h"

/* For frame_key.aliases: NULL, or text in `storage`. */
const char *aliases_of(const struct location *location, struct buffer *storage);
