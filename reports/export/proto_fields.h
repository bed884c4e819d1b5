/* Appends fields to a protocol buffer message. */
#pragma once

#include "base/buffer.h"

/* A zero is left out, since readers assume it. */
void proto_put_number(struct buffer *message, unsigned field, uint64_t value);
/* Also for text, a packed list or a message. Empties `contents`. */
void proto_put_bytes(struct buffer *message, unsigned field, struct buffer *contents);
