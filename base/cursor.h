/*
 * Bounds-checked reading of untrusted bytes. After one short read, `failed` stays set, every read
 * yields 0 or NULL and `pos` stays at the fault: read many fields, then check once.
 */
#pragma once

#include <byteswap.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

struct cursor {
	const uint8_t *data;
	size_t size;
	size_t pos;
	bool swap; /* the data's byte order is not the host's */
	bool failed;
};

/* Unaligned and unchecked, for bytes that a cursor has handed out. */
static inline uint16_t load_u16(const void *at, bool swap)
{
	uint16_t value;
	memcpy(&value, at, sizeof(value));
	return swap ? bswap_16(value) : value;
}

static inline uint32_t load_u32(const void *at, bool swap)
{
	uint32_t value;
	memcpy(&value, at, sizeof(value));
	return swap ? bswap_32(value) : value;
}

static inline uint64_t load_u64(const void *at, bool swap)
{
	uint64_t value;
	memcpy(&value, at, sizeof(value));
	return swap ? bswap_64(value) : value;
}

static inline struct cursor cursor_over(const void *data, size_t size, bool swap)
{
	return (struct cursor){ .data = data ? data : "", .size = data ? size : 0, .swap = swap };
}

static inline struct cursor cursor_little_endian(const void *data, size_t size)
{
	return cursor_over(data, size, HOST_IS_BIG_ENDIAN);
}

static inline size_t cursor_left(const struct cursor *c)
{
	return c->failed ? 0 : c->size - c->pos;
}

static inline const uint8_t *cursor_bytes(struct cursor *c, uint64_t size)
{
	if (c->failed || size > c->size - c->pos) {
		c->failed = true;
		return NULL;
	}
	c->pos += size;
	return c->data + c->pos - size;
}

static inline const uint8_t *cursor_items(struct cursor *c, uint64_t count, size_t item_size)
{
	uint64_t size;
	return cursor_bytes(c, __builtin_mul_overflow(count, item_size, &size) ? UINT64_MAX : size);
}

static inline void cursor_skip(struct cursor *c, uint64_t size)
{
	cursor_bytes(c, size);
}

static inline void cursor_seek(struct cursor *c, uint64_t pos)
{
	if (c->failed || pos > c->size)
		c->failed = true;
	else
		c->pos = pos;
}

/* The next `size` bytes as a cursor of their own, which has failed if they are not there. */
static inline struct cursor cursor_take(struct cursor *c, uint64_t size)
{
	struct cursor part = cursor_over(cursor_bytes(c, size), size, c->swap);
	part.failed = c->failed;
	return part;
}

static inline uint8_t cursor_u8(struct cursor *c)
{
	const uint8_t *at = cursor_bytes(c, 1);
	return at ? *at : 0;
}

static inline uint16_t cursor_u16(struct cursor *c)
{
	const uint8_t *at = cursor_bytes(c, 2);
	return at ? load_u16(at, c->swap) : 0;
}

static inline uint32_t cursor_u32(struct cursor *c)
{
	const uint8_t *at = cursor_bytes(c, 4);
	return at ? load_u32(at, c->swap) : 0;
}

static inline uint64_t cursor_u64(struct cursor *c)
{
	const uint8_t *at = cursor_bytes(c, 8);
	return at ? load_u64(at, c->swap) : 0;
}

uint64_t cursor_long_varint(struct cursor *c);

/* Unsigned LEB128, which is also protobuf's varint. Up to three bytes take no unpredictable branch.
 */
static inline uint64_t cursor_varint(struct cursor *c)
{
	uint32_t bytes = cursor_left(c) >= 4 ? load_u32(c->data + c->pos, HOST_IS_BIG_ENDIAN) : ~0U;
	uint32_t ends = ~bytes & 0x808080;

	if (!ends)
		return cursor_long_varint(c);
	c->pos += (size_t)__builtin_ctz(ends) / 8 + 1;
	bytes &= ends ^ (ends - 1);
	return (bytes & 0x7f) | (bytes >> 1 & 0x7f << 7) | (bytes >> 2 & 0x7f << 14);
}

/* NUL-terminated text inside the data; "" after a failure. */
const char *cursor_string(struct cursor *c);

/* Steps over the bytes of `text` if they come next. */
static inline bool cursor_accept(struct cursor *c, const char *text)
{
	size_t length = strlen(text);

	if (cursor_left(c) < length || memcmp(c->data + c->pos, text, length) != 0)
		return false;
	cursor_skip(c, length);
	return true;
}
