/* Making untrusted text safe to show. */
#pragma once

#include "base/buffer.h"

/*
 * Appends text as valid UTF-8 on one line: invalid bytes, control characters (C0, DEL, C1), line
 * separators and bidirectional overrides each become U+FFFD.
 */
void utf8_append_printable(struct buffer *into, const char *text);
