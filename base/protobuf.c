#include "base/protobuf.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

bool protobuf_next(struct cursor *message, struct protobuf_field *field)
{
	if (!cursor_left(message))
		return false;

	uint64_t tag = cursor_varint(message);
	*field = (struct protobuf_field){ .number = tag >> 3, .bytes = cursor_over("", 0, false) };
	switch (tag & 7) {
	case WIRE_VARINT:
		field->value = cursor_varint(message);
		break;
	case WIRE_FIXED64:
		field->value = cursor_u64(message);
		break;
	case WIRE_BYTES:
		field->is_bytes = true;
		field->bytes = cursor_take(message, cursor_varint(message));
		break;
	case WIRE_FIXED32:
		field->value = cursor_u32(message);
		break;
	default:
		message->failed = true;
	}
	return !message->failed;
}
