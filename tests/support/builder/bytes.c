#include "tests/support/builder/bytes.h"

#include <string.h>
#include <sys/param.h>

void bytes_deinit(struct bytes *bytes)
{
	buffer_deinit(&bytes->buffer);
}

void put_uint(struct bytes *to, uint64_t value, size_t width)
{
	for (size_t i = 0; i < width; i++)
		buffer_putc(&to->buffer, (char)(value >> 8 * (to->big_endian ? width - 1 - i : i)));
}

void put_u16(struct bytes *to, uint64_t value)
{
	put_uint(to, value, 2);
}

void put_u32(struct bytes *to, uint64_t value)
{
	put_uint(to, value, 4);
}

void put_u64(struct bytes *to, uint64_t value)
{
	put_uint(to, value, 8);
}

void put_bytes(struct bytes *to, const struct bytes *from)
{
	buffer_append(&to->buffer, from->buffer.data, from->buffer.size);
}

void put_zeros(struct bytes *to, size_t count)
{
	memset(buffer_reserve(&to->buffer, count), 0, count);
	to->buffer.size += count;
}

void put_padding(struct bytes *to, size_t alignment)
{
	put_zeros(to, roundup(to->buffer.size, alignment) - to->buffer.size);
}

void put_text(struct bytes *to, const char *text, size_t unit)
{
	buffer_puts(&to->buffer, text);
	put_zeros(to, unit - strlen(text) % unit);
}

void put_string(struct bytes *to, const char *text)
{
	put_u32(to, roundup(strlen(text) + 1, 64));
	put_text(to, text, 64);
}

void put_header(struct bytes *to, uint32_t type, uint16_t misc, size_t body_size)
{
	size_t size = 8 + body_size;

	put_u32(to, type);
	put_u16(to, size > UINT16_MAX ? size >> 16 : misc);
	put_u16(to, size);
}

void put_number_field(struct bytes *to, unsigned field, uint64_t value)
{
	if (!value)
		return;
	buffer_put_varint(&to->buffer, field << 3);
	buffer_put_varint(&to->buffer, value);
}

void put_bytes_field(struct bytes *to, unsigned field, const void *data, size_t size)
{
	buffer_put_varint(&to->buffer, field << 3 | 2);
	buffer_put_varint(&to->buffer, size);
	buffer_append(&to->buffer, data, size);
}
