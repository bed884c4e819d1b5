/* Walks the fields of a protocol buffer message in place, without a schema. */
#pragma once

#include "base/cursor.h"

struct protobuf_field {
	uint64_t number;
	bool is_bytes;	     /* length-delimited */
	uint64_t value;	     /* of a varint or fixed-width field, else 0 */
	struct cursor bytes; /* of a length-delimited field, else empty */
};

/* False at the end of the message, and on damage, which also fails the cursor. */
bool protobuf_next(struct cursor *message, struct protobuf_field *field);
