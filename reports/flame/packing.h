/* Bytes as a browser can unpack them: compressed by zlib, and then in base 64. */
#pragma once

#include "base/buffer.h"
#include "reports/format/json.h"

enum packing { PACK_REPEATS, PACK_NOISE /* which has few repeats to look for */ };

/* The caller deinits the result. */
struct buffer pack_bytes(const void *bytes, size_t size, enum packing packing);
/* As a string in base 64. */
void json_packed(struct json *json, const char *key, const struct buffer *packed);
