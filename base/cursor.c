#include "base/cursor.h"

uint64_t cursor_long_varint(struct cursor *c)
{
	uint64_t value = 0;
	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = cursor_u8(c);
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return c->failed ? 0 : value;
	}
	c->failed = true;
	return 0;
}

const char *cursor_string(struct cursor *c)
{
	const char *text = (const char *)c->data + c->pos;
	return cursor_bytes(c, strnlen(text, cursor_left(c)) + 1) ? text : "";
}
