#include "reports/export/proto_fields.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_TYPE_BITS = 3 };

void proto_put_number(struct buffer *message, unsigned field, uint64_t value)
{
	if (!value)
		return;
	buffer_put_varint(message, field << WIRE_TYPE_BITS | WIRE_VARINT);
	buffer_put_varint(message, value);
}

void proto_put_bytes(struct buffer *message, unsigned field, struct buffer *contents)
{
	buffer_put_varint(message, field << WIRE_TYPE_BITS | WIRE_BYTES);
	buffer_put_varint(message, contents->size);
	buffer_append(message, buffer_text(contents), contents->size);
	contents->size = 0;
}
